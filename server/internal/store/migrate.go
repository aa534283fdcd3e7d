package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"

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
		if err := s.lock(ctx, holder, exclusively, schemaLock); err != nil {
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
	if err == nil {
		_, err = queue.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}
