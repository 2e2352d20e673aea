-- A ticket is swapped by its version, and not by comparing its text.
ALTER TABLE tickets ADD COLUMN version BIGINT NOT NULL DEFAULT 0;
