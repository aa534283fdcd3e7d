// Package store keeps evaluations, sweeps and plugins in SQLite or PostgreSQL.
// One text of each statement serves both.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // the driver "sqlite"
)

// ErrLocked is wrapped by the error for a data folder that another process has open.
var ErrLocked = errors.New("another server is using it")

// ErrDatabase is wrapped by each error that comes from the database.
var ErrDatabase = errors.New("the database failed")

// Store is safe for concurrent use.
type Store struct {
	// SQLite takes one writer at a time, so there writer is one connection, and readers do not wait for it.
	writer, reader *sql.DB
	// Driver is River's, on the same database, so that a job commits with its evaluation.
	Driver riverdriver.Driver[*sql.Tx]
	// Shared says that other processes may use the database too, as PostgreSQL allows.
	Shared  bool
	release func()
}

// OpenFolder opens, or makes, a SQLite database in dir, and keeps other processes out of it.
func OpenFolder(ctx context.Context, dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("the data folder cannot be made: %w", err)
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); !locked {
		if err == nil {
			err = ErrLocked
		}
		return nil, fmt.Errorf("the data folder %s cannot be opened: %w", dir, err)
	}
	source := "file:" + url.PathEscape(filepath.Join(dir, "fairground.db")) + "?_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=foreign_keys(1)"
	s := &Store{release: func() { _ = lock.Close() }}
	// Opening only looks the driver up.
	s.writer, _ = sql.Open("sqlite", source+"&_pragma=journal_mode(wal)&_pragma=synchronous(full)")
	s.reader, _ = sql.Open("sqlite", source+"&_pragma=query_only(1)")
	s.writer.SetMaxOpenConns(1)
	setPoolSize(s.reader, 4)
	s.Driver = riversqlite.New(s.writer)
	return s.prepare(ctx)
}

// OpenPostgres opens the database at a postgres:// URL.
func OpenPostgres(ctx context.Context, address string) (*Store, error) {
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		return nil, fmt.Errorf("the database's URL cannot be read: %w", err)
	}
	db := stdlib.OpenDB(*config.ConnConfig)
	setPoolSize(db, min(4+runtime.NumCPU(), 16))
	config.MaxConns = 1
	listener, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, err
	}
	s := &Store{writer: db, reader: db, Driver: riverdatabasesql.NewWithPgxListener(db, listener), Shared: true, release: listener.Close}
	return s.prepare(ctx)
}

func setPoolSize(db *sql.DB, size int) {
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
}

func (s *Store) prepare(ctx context.Context) (*Store, error) {
	if err := s.migrate(ctx); err != nil {
		s.Close()
		return nil, fmt.Errorf("the database cannot be opened: %w", err)
	}
	return s, nil
}

func (s *Store) Close() {
	_ = s.reader.Close()
	_ = s.writer.Close()
	s.release()
}

// Ping returns an error if the database does not answer.
func (s *Store) Ping(ctx context.Context) error { return failed(s.reader.PingContext(ctx)) }
