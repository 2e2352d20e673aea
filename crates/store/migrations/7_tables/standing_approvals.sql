-- The actions that a person has chosen always to allow.
CREATE TABLE standing_approvals (
    key TEXT PRIMARY KEY,
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    app_id TEXT NOT NULL REFERENCES apps (id) ON DELETE CASCADE,
    -- A JSON string.
    description TEXT NOT NULL
);
CREATE INDEX standing_approvals_by_user ON standing_approvals (user_id);

INSERT INTO standing_approvals SELECT key, user_id, app_id, value FROM tickets WHERE kind = 'always';
DELETE FROM tickets WHERE kind = 'always';
