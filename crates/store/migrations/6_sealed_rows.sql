-- The key that sealed a conversation's title and content, or a ticket's value. NULL where they are in the clear.
ALTER TABLE conversations ADD COLUMN key_id TEXT;
CREATE INDEX conversations_by_key ON conversations (key_id);
ALTER TABLE tickets ADD COLUMN key_id TEXT;
CREATE INDEX tickets_by_key ON tickets (key_id) WHERE key_id IS NOT NULL;

-- A ticket does not count before this time, so one that was made while the clock was ahead ends when that is set right.
ALTER TABLE tickets ADD COLUMN valid_from BIGINT NOT NULL DEFAULT 0;
