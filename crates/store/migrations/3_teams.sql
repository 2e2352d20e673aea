ALTER TABLE users ADD COLUMN password_hash TEXT;
-- Who they are at the OpenID Connect provider.
ALTER TABLE users ADD COLUMN identity TEXT;
CREATE UNIQUE INDEX users_by_identity ON users (identity);

-- The ids of the members who may use the app; NULL for everyone.
ALTER TABLE apps ADD COLUMN members TEXT;

-- For tokens that an MCP client got by OAuth: the grant that they descend from.
ALTER TABLE tokens ADD COLUMN family TEXT;
CREATE INDEX tokens_by_family ON tokens (family);

-- Small things that expire, and that every node must see: sessions, links, codes, approvals.
CREATE TABLE tickets (
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    user_id TEXT REFERENCES users (id) ON DELETE CASCADE,
    app_id TEXT REFERENCES apps (id) ON DELETE CASCADE,
    expires_at BIGINT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (kind, key)
);
CREATE INDEX tickets_by_user ON tickets (user_id, kind);

CREATE TABLE audit (
    at BIGINT NOT NULL,
    who TEXT NOT NULL,
    what TEXT NOT NULL
);
CREATE INDEX audit_by_time ON audit (at);
