-- The operator's models, what each is used for, and the caps on their work, as JSON in one row.
CREATE TABLE model_settings (
    id TEXT PRIMARY KEY CHECK (id = ''),
    content TEXT NOT NULL
);
INSERT INTO model_settings SELECT '', value FROM tickets WHERE kind = 'models' AND key = '';

-- An app's saved tests, as JSON. They are no part of its draft, since a test is nothing to publish.
CREATE TABLE evals (
    id TEXT PRIMARY KEY REFERENCES apps (id) ON DELETE CASCADE,
    content TEXT NOT NULL
);
INSERT INTO evals
    SELECT key, value FROM tickets WHERE kind = 'tests' AND key IN (SELECT id FROM apps);

-- The latest run of an app's tests and the run that it is compared with, as JSON.
CREATE TABLE eval_results (
    id TEXT PRIMARY KEY REFERENCES apps (id) ON DELETE CASCADE,
    content TEXT NOT NULL
);
INSERT INTO eval_results
    SELECT key, value FROM tickets WHERE kind = 'results' AND key IN (SELECT id FROM apps);

DELETE FROM tickets WHERE kind IN ('models', 'tests', 'results');
