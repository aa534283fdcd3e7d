-- One text serves SQLite and PostgreSQL. A released migration is never edited.
-- Times are milliseconds since 1970.

-- +goose Up

-- Users' files and plugins, each once.
CREATE TABLE blobs (
    sha256 TEXT PRIMARY KEY,
    data BYTEA NOT NULL
);

-- A blob stays while some plugin, sweep or evaluation outside a sweep owns it.
CREATE TABLE uses (
    owner TEXT NOT NULL,
    sha256 TEXT NOT NULL REFERENCES blobs,
    PRIMARY KEY (owner, sha256)
);
CREATE INDEX uses_by_blob ON uses (sha256);

CREATE TABLE plugins (
    id TEXT PRIMARY KEY,
    created BIGINT NOT NULL,
    size BIGINT NOT NULL,
    manifest TEXT NOT NULL
);

CREATE TABLE sweeps (
    id TEXT PRIMARY KEY,
    created BIGINT NOT NULL,
    name TEXT NOT NULL,
    layout TEXT NOT NULL
);

CREATE TABLE evaluations (
    id TEXT PRIMARY KEY,
    sweep TEXT REFERENCES sweeps ON DELETE CASCADE,
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    cached BOOLEAN NOT NULL,
    created BIGINT NOT NULL,
    started BIGINT,
    finished BIGINT,
    -- job is the one River job that may run it. beats rises while that job's worker lives.
    job BIGINT,
    beats BIGINT NOT NULL DEFAULT 0,
    losses INTEGER NOT NULL DEFAULT 0,
    progress TEXT,
    problem TEXT,
    input_hash TEXT NOT NULL,
    input TEXT NOT NULL
);
CREATE INDEX evaluations_by_sweep ON evaluations (sweep, id);
CREATE INDEX evaluations_by_state ON evaluations (state, id);
CREATE INDEX evaluations_by_input ON evaluations (input_hash, state);

CREATE TABLE results (
    evaluation TEXT PRIMARY KEY REFERENCES evaluations ON DELETE CASCADE,
    build TEXT NOT NULL,
    digest TEXT NOT NULL,
    passed BOOLEAN NOT NULL,
    summary TEXT NOT NULL,
    -- The report's JSON, gzipped.
    report BYTEA NOT NULL
);
