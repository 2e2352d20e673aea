-- What is known of each app's docs since its import.
CREATE TABLE watches (
    app_id TEXT PRIMARY KEY REFERENCES apps (id) ON DELETE CASCADE,
    -- NULL where the docs are not checked.
    due_at BIGINT,
    state TEXT NOT NULL,
    -- The docs as they were last read.
    docs TEXT
);
