-- SQLite and PostgreSQL both run this as it is. Times are microseconds since 1970.

CREATE TABLE apps (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    -- Rises with every change to the draft, so that a save based on an older one can be refused.
    revision BIGINT NOT NULL,
    live BIGINT,
    grants TEXT NOT NULL,
    summary TEXT NOT NULL
);

CREATE TABLE drafts (
    app_id TEXT PRIMARY KEY REFERENCES apps (id) ON DELETE CASCADE,
    content TEXT NOT NULL
);

CREATE TABLE releases (
    app_id TEXT NOT NULL REFERENCES apps (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    published_at BIGINT NOT NULL,
    published_by TEXT NOT NULL,
    summary TEXT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (app_id, number)
);

CREATE TABLE users (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL
);

CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    app_id TEXT REFERENCES apps (id) ON DELETE CASCADE,
    created_at BIGINT NOT NULL,
    expires_at BIGINT
);

CREATE TABLE secrets (
    name TEXT PRIMARY KEY,
    app_id TEXT REFERENCES apps (id) ON DELETE CASCADE,
    user_id TEXT REFERENCES users (id) ON DELETE CASCADE,
    key_id TEXT NOT NULL,
    sealed TEXT NOT NULL
);

-- No foreign key: one removed app must not cost a whole batch of records.
CREATE TABLE calls (
    app_id TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- Tells apart the calls that two processes record in the same microsecond.
    writer BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (app_id, at, writer)
);

CREATE INDEX calls_not_ok ON calls (app_id, outcome, at) WHERE outcome <> 'ok';
