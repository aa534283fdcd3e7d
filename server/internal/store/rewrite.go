package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// ownTables has each table after those that it refers to.
var ownTables = []string{"blobs", "uses", "sweeps", "evaluations", "results"}

// rewriteIfNeeded copies the live rows into new storage, so that no earlier version of a row stays in free space.
// The mark is cleared last, so a start after a crash does it again.
func (s *Store) rewriteIfNeeded(ctx context.Context) error {
	needed, err := count(ctx, s.writer, `SELECT count(*) FROM rewrite_needed`)
	if needed == 0 {
		return err
	}
	if s.Shared {
		err = s.rewritePostgres(ctx)
	} else {
		err = s.rewriteSQLite(ctx)
	}
	if err != nil {
		return fmt.Errorf("it must be rewritten once, which needs free space of twice its size: %w", databaseError(err))
	}
	_, err = changes(ctx, s.writer, `DELETE FROM rewrite_needed`)
	return err
}

// rewriteSQLite also turns on the incremental vacuum that deletions use, which only a VACUUM can do.
func (s *Store) rewriteSQLite(ctx context.Context) error {
	if _, err := s.writer.ExecContext(ctx, `PRAGMA auto_vacuum = INCREMENTAL; VACUUM`); err != nil {
		return err
	}
	return s.emptyWAL(ctx)
}

// rewritePostgres does not use VACUUM FULL, which would also copy the old rows that any open snapshot can still see.
func (s *Store) rewritePostgres(ctx context.Context) error {
	list := strings.Join(ownTables, ", ")
	statements := []string{`LOCK ` + list}
	for _, table := range ownTables {
		statements = append(statements, fmt.Sprintf(`CREATE TABLE %[1]s_copy AS TABLE %[1]s`, table))
	}
	statements = append(statements, `TRUNCATE `+list)
	for _, table := range ownTables {
		statements = append(statements, fmt.Sprintf(`INSERT INTO %[1]s TABLE %[1]s_copy; DROP TABLE %[1]s_copy`, table))
	}
	err := s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, strings.Join(statements, "; "))
		return err
	})
	if err != nil {
		return err
	}
	// The planner's statistics hold samples of small values. Only the database's owner may vacuum them; others get a warning.
	if _, err := s.writer.ExecContext(ctx, `ANALYZE `+list); err != nil {
		return err
	}
	_, err = s.writer.ExecContext(ctx, `VACUUM FULL pg_statistic`)
	return err
}
