package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed migrations
var migrations embed.FS

// migrate brings Fairground's tables and River's up to date.
func (s *Store) migrate(ctx context.Context) error {
	dialect := goose.DialectSQLite3
	if s.Shared {
		// A server and its workers often start together.
		holder, err := s.writer.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer func() { _ = holder.Rollback() }()
		if err := lockSchema(ctx, holder); err != nil {
			return err
		}
		dialect = goose.DialectPostgres
	}
	files, _ := fs.Sub(migrations, "migrations") // the name is valid
	own, err := goose.NewProvider(dialect, s.writer, files, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	if found, known, err := own.GetVersions(ctx); err != nil {
		return err
	} else if found > known {
		return fmt.Errorf("a later release has brought it to version %d, and this one knows only %d", found, known)
	}
	if _, err := own.Up(ctx); err != nil {
		return err
	}
	queue, err := rivermigrate.New(s.Driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := queue.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	if err := s.redactOld(ctx); err != nil {
		return err
	}
	return s.rewriteIfNeeded(ctx)
}

// lockSchema holds PostgreSQL's schemaLock until tx ends. It polls, because a statement that
// waited would hold a snapshot, and so keep a vacuum from removing old rows.
func lockSchema(ctx context.Context, tx *sql.Tx) error {
	for {
		var locked bool
		if err := tx.QueryRowContext(ctx, `SELECT pg_try_advisory_xact_lock($1)`, int64(schemaLock)).Scan(&locked); err != nil {
			return err
		}
		// A query's snapshot lasts until the next statement.
		if _, err := tx.ExecContext(ctx, `SHOW server_version`); err != nil || locked {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
