package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrFull is wrapped, together with ErrDatabase, by the error of a write for which the disk has no room.
var ErrFull = errors.New("its disk is full, or cannot be written")

const (
	// marginBytes stay free after anything is added, for the small writes of the queue.
	marginBytes = 256 << 10
	// recoveredBytes must be free before a store that has refused a write is ready again, unless it has deleted something.
	recoveredBytes = 8 << 20
	// postgresFullFor is how long PostgreSQL counts as full after it has refused a write. It cannot be asked for its free space.
	postgresFullFor = 30 * time.Second
)

// isFull recognises the databases' own errors. SQLite reports a quota as a failed write.
func isFull(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		code := failure.Code()
		return code == sqlite3.SQLITE_FULL || code == sqlite3.SQLITE_IOERR_WRITE || code == sqlite3.SQLITE_IOERR_SHMSIZE
	}
	const diskFull = "53100"
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == diskFull
}

// Ready returns an error unless the database answers, and can store more.
func (s *Store) Ready(ctx context.Context) error {
	if s.Shared {
		return databaseError(s.postgresReady(ctx))
	}
	size, err := databaseBytes(ctx, s.reader)
	if err != nil {
		return err
	}
	extra := int64(marginBytes)
	if s.refusedAt.Load() != nil {
		extra = recoveredBytes
	}
	if err := s.checkRoom(size, extra); err != nil {
		return databaseError(err)
	}
	s.refusedAt.Store(nil)
	return nil
}

func (s *Store) postgresReady(ctx context.Context) error {
	// Hosted databases turn read-only when their disk fills.
	readOnly, err := count(ctx, s.writer, `SELECT current_setting('transaction_read_only')::boolean::integer`)
	refusedAt := s.refusedAt.Load()
	if readOnly == 1 || refusedAt != nil && time.Since(*refusedAt) < postgresFullFor {
		return ErrFull
	}
	return err
}

func databaseBytes(ctx context.Context, on session) (int64, error) {
	size, err := count(ctx, on, `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`)
	return int64(size), err
}

// checkRoom returns ErrFull unless SQLite's file can grow from size by extra bytes.
func (s *Store) checkRoom(size, extra int64) error {
	if limit := fileSizeLimit(); uint64(size+extra) > limit {
		return fmt.Errorf("%w: the process may write no file larger than %d bytes", ErrFull, limit)
	}
	return s.reserve.check(extra)
}

// add is write for a change that makes the database larger.
func (s *Store) add(ctx context.Context, change func(*sql.Tx) error) error {
	err := s.write(ctx, func(tx *sql.Tx) error {
		if s.Shared {
			return change(tx)
		}
		before, err := databaseBytes(ctx, tx)
		if err != nil {
			return err
		}
		if err := change(tx); err != nil {
			return err
		}
		after, err := databaseBytes(ctx, tx)
		if err != nil {
			return err
		}
		// A commit needs room only in the WAL. If its pages did not fit the database's file
		// too, the WAL could never be emptied, and nothing could be deleted.
		return s.checkRoom(before, after-before+marginBytes)
	})
	if errors.Is(err, ErrFull) {
		s.refusedAt.Store(new(time.Now()))
		// The part that was written still takes up space.
		_ = s.emptyWAL(ctx)
	}
	return err
}

var errWALInUse = errors.New("another connection is still reading the WAL")

// emptyWAL moves the WAL's pages into SQLite's file, and truncates it.
func (s *Store) emptyWAL(ctx context.Context) error {
	if s.Shared {
		return nil
	}
	connection, err := s.writer.Conn(ctx)
	if err != nil {
		return databaseError(err)
	}
	defer connection.Close()
	// A backup can read for minutes, and every write waits while this does.
	_, _ = connection.ExecContext(ctx, `PRAGMA busy_timeout = 1000`)
	defer func() {
		_, _ = connection.ExecContext(context.WithoutCancel(ctx), `PRAGMA busy_timeout = `+busyTimeoutMs)
	}()
	var busy, pages, moved int
	err = connection.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &pages, &moved)
	if err == nil && busy != 0 {
		err = errWALInUse
	}
	return databaseError(err)
}
