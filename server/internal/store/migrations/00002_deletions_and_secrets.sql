-- +goose Up

-- An owner is listed here from when it is deleted until its last row has gone.
CREATE TABLE deletions (
    owner TEXT PRIMARY KEY
);

-- The findings that say what was left out of the files. A sweep holds them for all its evaluations.
-- NULL marks files that an earlier release stored as they came, and that are still to be redacted.
ALTER TABLE evaluations ADD COLUMN left_out TEXT;
ALTER TABLE sweeps ADD COLUMN left_out TEXT;
CREATE INDEX evaluations_to_redact ON evaluations (id) WHERE left_out IS NULL AND sweep IS NULL;

-- While this table has a row, free space in the database may hold secrets, and the next start rewrites it.
CREATE TABLE rewrite_needed (
    needed BOOLEAN PRIMARY KEY
);
INSERT INTO rewrite_needed VALUES (TRUE);
