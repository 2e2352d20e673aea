-- The releases that an owner went back from. A rollback that names no release passes over them.
CREATE TABLE rollbacks (
    app_id TEXT NOT NULL,
    number BIGINT NOT NULL,
    PRIMARY KEY (app_id, number),
    FOREIGN KEY (app_id, number) REFERENCES releases (app_id, number) ON DELETE CASCADE
);

-- Earlier formats hold each app's numbers in a ticket, as in [2,13]. The two databases share no
-- JSON function, so the list is searched as the text ,2,13,
INSERT INTO rollbacks
SELECT releases.app_id, releases.number
FROM releases JOIN tickets ON tickets.kind = 'rolled back' AND tickets.key = releases.app_id
WHERE REPLACE(REPLACE(tickets.value, '[', ','), ']', ',')
    LIKE ('%,' || CAST(releases.number AS TEXT) || ',%');

DELETE FROM tickets WHERE kind = 'rolled back';
