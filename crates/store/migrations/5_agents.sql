-- A service agent also has a row in users, with its own id and name, which owns its tokens and approvals.
CREATE TABLE agents (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    revision BIGINT NOT NULL,
    content TEXT NOT NULL
);

-- Keeps an app that an agent uses from being deleted.
CREATE TABLE agent_apps (
    agent_id TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    app_id TEXT NOT NULL REFERENCES apps (id),
    PRIMARY KEY (app_id, agent_id)
);

ALTER TABLE tokens ADD COLUMN agent_id TEXT REFERENCES agents (id) ON DELETE CASCADE;

CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    subject TEXT NOT NULL,
    title TEXT NOT NULL,
    updated_at BIGINT NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX conversations_by_user ON conversations (user_id, updated_at);
