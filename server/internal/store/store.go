// Package store keeps evaluations, sweeps and plugins in SQLite or PostgreSQL.
// The same SQL statements serve both.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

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

// Options are what a Store needs from its process. Both must be set.
type Options struct {
	Redact Redactor
	Log    *slog.Logger
}

// Store is safe for concurrent use.
type Store struct {
	// SQLite takes one writer at a time, so there writer is one connection, and readers do not wait for it.
	writer, reader *sql.DB
	// Driver is River's, on the same database, so that a job commits with its evaluation.
	Driver riverdriver.Driver[*sql.Tx]
	// Shared says that other processes may use the database too, as PostgreSQL allows.
	Shared  bool
	release func()
	options Options

	// reserve is SQLite's alone.
	reserve *reserve
	// refusedAt is when the disk last had no room for a write. It is nil once there is room again.
	refusedAt atomic.Pointer[time.Time]
	// deleting lets one deletion run at a time, and erased says that none has work left.
	deleting sync.Mutex
	erased   atomic.Bool
}

const busyTimeoutMs = "10000"

// writerPragmas make commits durable, overwrite deleted data, and keep the WAL to about 1 MiB, which is within the reserve.
const writerPragmas = "&_pragma=journal_mode(wal)&_pragma=synchronous(full)&_pragma=secure_delete(on)" +
	"&_pragma=wal_autocheckpoint(256)&_pragma=journal_size_limit(2097152)"

// OpenFolder opens, or makes, a SQLite database in dir, and keeps other processes out of it.
func OpenFolder(ctx context.Context, dir string, options Options) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("the data folder cannot be made: %w", err)
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	if locked, err := lock.TryLock(); !locked {
		if err == nil {
			err = ErrLocked
		}
		return nil, fmt.Errorf("the data folder %s cannot be opened: %w", dir, err)
	}
	if err := makePrivate(dir); err != nil {
		_ = lock.Close()
		return nil, fmt.Errorf("the data folder %s cannot be opened: %w", dir, err)
	}
	source := "file:" + url.PathEscape(filepath.Join(dir, databaseFile)) +
		"?_txlock=immediate&_pragma=busy_timeout(" + busyTimeoutMs + ")&_pragma=foreign_keys(1)"
	s := &Store{release: func() { _ = lock.Close() }, reserve: &reserve{path: filepath.Join(dir, reserveFile)}}
	// Even reading needs space for SQLite's side files, and the server must start on a full disk.
	s.reserve.release()
	defer s.reserve.restore()
	// Opening only looks the driver up.
	s.writer, _ = sql.Open("sqlite", source+writerPragmas)
	s.reader, _ = sql.Open("sqlite", source+"&_pragma=query_only(1)")
	s.writer.SetMaxOpenConns(1)
	setPoolSize(s.reader, 4)
	s.Driver = riversqlite.New(s.writer)
	return s.prepare(ctx, options)
}

// OpenPostgres opens the database at a postgres:// URL.
func OpenPostgres(ctx context.Context, address string, options Options) (*Store, error) {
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
	return s.prepare(ctx, options)
}

func setPoolSize(db *sql.DB, size int) {
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
}

func (s *Store) prepare(ctx context.Context, options Options) (*Store, error) {
	s.options = options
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
