package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/server/internal/problem"
)

// databaseError wraps err in ErrDatabase, unless it is a Problem that is meant for the client.
func databaseError(err error) error {
	if _, isAnswer := errors.AsType[*problem.Problem](err); isAnswer || err == nil || errors.Is(err, ErrDatabase) {
		return err
	} else if isFull(err) {
		return fmt.Errorf("%w: %w: %w", ErrDatabase, ErrFull, err)
	}
	return fmt.Errorf("%w: %w", ErrDatabase, err)
}

// write commits all that change does, or nothing.
func (s *Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return databaseError(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(tx); err != nil {
		return databaseError(err)
	}
	return databaseError(tx.Commit())
}

// The keys of PostgreSQL's advisory locks, and the ways to take one.
const (
	schemaLock = 0x66616972_00000000 + iota
	// blobsLock keeps a blob from being deleted while it gains an owner.
	blobsLock

	exclusively = "pg_advisory_xact_lock"
	shared      = "pg_advisory_xact_lock_shared"
)

// lock takes a lock until tx ends. SQLite needs none, because it has only one writer.
func (s *Store) lock(ctx context.Context, tx *sql.Tx, how string, key int64) error {
	if !s.Shared {
		return nil
	}
	_, err := tx.ExecContext(ctx, "SELECT "+how+"($1)", key)
	return err
}

// session is a database or a transaction.
type session interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
}

// changes runs a statement, and reports whether it touched any row.
func changes(ctx context.Context, on session, statement string, args ...any) (bool, error) {
	result, err := on.ExecContext(ctx, statement, args...)
	if err != nil {
		return false, databaseError(err)
	}
	rows, err := result.RowsAffected()
	return rows > 0, databaseError(err)
}

// all runs a query. fields gives the places in a T for a row's columns.
func all[T any](ctx context.Context, on session, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := on.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, databaseError(err)
	}
	defer rows.Close()
	found := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, databaseError(err)
		}
		found = append(found, row)
	}
	return found, databaseError(rows.Err())
}

// one is all for a query of at most one row. With none it returns nil, and absent as its error.
func one[T any](ctx context.Context, on session, absent error, fields func(*T) []any, query string, args ...any) (*T, error) {
	found, err := all(ctx, on, fields, query, args...)
	if err != nil {
		return nil, err
	} else if len(found) == 0 {
		return nil, absent
	}
	return &found[0], nil
}

// oneColumn is the fields function for a row with one column.
func oneColumn[T any](value *T) []any { return []any{value} }

// asJSON keeps a value in a column of text. NULL leaves it as it is.
type asJSON struct{ value any }

func (j asJSON) Value() (driver.Value, error) {
	text, err := json.Marshal(j.value)
	return string(text), err
}

func (j asJSON) Scan(column any) error {
	if text, isSet := column.(string); isSet {
		return json.Unmarshal([]byte(text), j.value)
	}
	return nil
}

// asTime reads a column of milliseconds. NULL is the zero time.
type asTime struct{ time *time.Time }

func (t asTime) Scan(column any) error {
	if ms, isSet := column.(int64); isSet {
		*t.time = time.UnixMilli(ms).UTC()
	}
	return nil
}

func now() int64 { return time.Now().UnixMilli() }

// Page selects a part of a list.
type Page struct {
	// After is the id at which the page before ended.
	After string
	Limit int
}

// bound sorts after every id that the page may hold.
func (p Page) bound() string {
	if p.After == "" {
		return "g"
	}
	return p.After
}
