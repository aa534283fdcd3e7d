package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/fairground-sim/fairground/server/internal/problem"
)

// rowsPerStep keeps one step of a deletion within the reserve.
const rowsPerStep = 32

// DeleteEvaluation also stops it.
func (s *Store) DeleteEvaluation(ctx context.Context, id string) error {
	e, err := s.Evaluation(ctx, id)
	if err != nil {
		return err
	} else if e.Sweep != "" {
		return problem.New(http.StatusConflict, "in-sweep", "the evaluation is part of the sweep %s; delete that", e.Sweep)
	}
	return s.delete(ctx, func(d *deletion) error { return d.begin("evaluation", id) })
}

// DeleteSweep stops and deletes its evaluations too.
func (s *Store) DeleteSweep(ctx context.Context, id string) error {
	return s.delete(ctx, func(d *deletion) error { return d.begin("sweep", id) })
}

// DeletePlugin keeps the module for the evaluations that use it.
func (s *Store) DeletePlugin(ctx context.Context, id string) error {
	return s.delete(ctx, func(d *deletion) error { return d.begin("plugin", id) })
}

// Expire deletes the evaluations and the whole sweeps that ended before a time, and counts them.
func (s *Store) Expire(ctx context.Context, before time.Time) (deleted int, err error) {
	type owner struct{ kind, id string }
	owners, err := all(ctx, s.reader, func(o *owner) []any { return []any{&o.kind, &o.id} },
		`SELECT 'evaluation', id FROM evaluations WHERE sweep IS NULL AND finished < $1
		UNION ALL SELECT 'sweep', id FROM sweeps WHERE created < $1 AND NOT EXISTS (
			SELECT 1 FROM evaluations WHERE sweep = sweeps.id AND (finished IS NULL OR finished >= $1))`, before.UnixMilli())
	if len(owners) == 0 {
		return 0, err
	}
	err = s.delete(ctx, func(d *deletion) error {
		for _, o := range owners {
			// Another server may have deleted it first.
			if err := d.begin(o.kind, o.id); err == nil {
				deleted++
			} else if problem.Of(err).Status != http.StatusNotFound {
				return err
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		return nil
	})
	return deleted, err
}

// FinishDeletions completes any that a crash, an error or a long reader has held up.
func (s *Store) FinishDeletions(ctx context.Context) error {
	if s.erased.Load() {
		return nil
	}
	return s.delete(ctx, func(*deletion) error { return nil })
}

// deletion removes rows in steps that are small enough for a full disk.
type deletion struct {
	*Store
	ctx context.Context
	// diskIsFull says that the reserve has been released.
	diskIsFull bool
}

// delete calls begin, and then removes every trace of the owners whose deletion has begun.
func (s *Store) delete(ctx context.Context, begin func(*deletion) error) error {
	s.deleting.Lock()
	defer s.deleting.Unlock()
	// A client that leaves must not stop it halfway.
	d := &deletion{Store: s, ctx: context.WithoutCancel(ctx)}
	defer d.restoreReserve()
	err := begin(d)
	if err == nil {
		err = d.removeRows()
	}
	if err == nil {
		err = d.freeSpace()
	}
	if err == nil {
		s.erased.Store(true)
	} else if errors.Is(err, errWALInUse) || errors.Is(err, errPageInUse) {
		// The rows have gone, and FinishDeletions will erase what is left of them.
		return nil
	}
	return err
}

// try repeats a step that fails on a full disk, with the reserve's space.
func (d *deletion) try(step func() error) error {
	err := step()
	if d.Shared || !errors.Is(err, ErrFull) {
		return err
	}
	d.diskIsFull = true
	d.reserve.release()
	// Writing zeros over a large file would need as much space again. freeSpace erases its pages instead.
	_, _ = d.writer.ExecContext(d.ctx, `PRAGMA secure_delete = FAST`)
	// The queue's own writes can take the space first, so one attempt is not always enough.
	for attempt := 0; attempt < 3 && errors.Is(err, ErrFull); attempt++ {
		_ = d.emptyWAL(d.ctx)
		err = step()
	}
	return err
}

func (d *deletion) restoreReserve() {
	if d.diskIsFull {
		_, _ = d.writer.ExecContext(d.ctx, `PRAGMA secure_delete = ON`)
		d.reserve.restore()
	}
}

// step runs one transaction, during which no blob can gain an owner.
func (d *deletion) step(change func(*sql.Tx) error) error {
	return d.try(func() error {
		return d.write(d.ctx, func(tx *sql.Tx) error {
			if err := d.lock(d.ctx, tx, exclusively, blobsLock); err != nil {
				return err
			}
			return change(tx)
		})
	})
}

// begin makes an evaluation, a sweep or a plugin disappear from all answers. If one step does not remove all
// its rows, it is listed for removeRows. A plugin needs only one step, so it can be uploaded again at once.
func (d *deletion) begin(kind, id string) error {
	return d.step(func(tx *sql.Tx) error {
		found, err := count(d.ctx, tx, `SELECT count(*) FROM `+kind+`s WHERE id = $1 AND `+notDeleted, id)
		if err != nil {
			return err
		} else if found == 0 {
			return problem.NotFound(kind, id)
		}
		d.erased.Store(false)
		done, err := d.removeSome(tx, id)
		// PostgreSQL can delete any number of rows on a full disk, but it cannot insert one.
		for d.Shared && !done && err == nil {
			done, err = d.removeSome(tx, id)
		}
		if !done && err == nil {
			_, err = tx.ExecContext(d.ctx, `INSERT INTO deletions (owner) VALUES ($1)`, id)
		}
		return err
	})
}

func (d *deletion) removeRows() error {
	for {
		owner, err := one(d.ctx, d.writer, nil, oneColumn[string], `SELECT owner FROM deletions LIMIT 1`)
		if owner == nil {
			return err
		}
		err = d.step(func(tx *sql.Tx) error {
			done, err := d.removeSome(tx, *owner)
			if done && err == nil {
				_, err = tx.ExecContext(d.ctx, `DELETE FROM deletions WHERE owner = $1`, *owner)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
}

// removeSome removes the next rows of an owner: a sweep's evaluations, then its own row, then the blobs that nothing else uses.
func (d *deletion) removeSome(tx *sql.Tx, owner string) (done bool, err error) {
	runs, err := all(d.ctx, tx, oneColumn[string],
		`DELETE FROM evaluations WHERE id IN (SELECT id FROM evaluations WHERE sweep = $1 LIMIT $2) RETURNING id`, owner, rowsPerStep)
	if err != nil || len(runs) == rowsPerStep {
		return false, err
	}
	for _, table := range []string{"evaluations", "sweeps", "plugins"} {
		if _, err := tx.ExecContext(d.ctx, `DELETE FROM `+table+` WHERE id = $1`, owner); err != nil {
			return false, err
		}
	}
	hashes, err := all(d.ctx, tx, oneColumn[string], `SELECT sha256 FROM uses WHERE owner = $1 LIMIT $2`, owner, rowsPerStep)
	if err != nil {
		return false, err
	}
	return len(hashes) < rowsPerStep, releaseBlobs(d.ctx, tx, owner, hashes)
}

// freeSpace gives SQLite's free pages back to the disk, and empties the WAL, so that neither keeps a copy of what was deleted.
func (d *deletion) freeSpace() error {
	if d.Shared {
		d.vacuumIfFull()
		return nil
	}
	for {
		// If someone has turned auto_vacuum off, no page can be freed.
		free, err := count(d.ctx, d.writer, `SELECT freelist_count * sign(auto_vacuum) FROM pragma_freelist_count, pragma_auto_vacuum`)
		if err != nil {
			return err
		} else if free == 0 {
			break
		}
		if err := d.try(d.freeSomePages); err != nil {
			return err
		}
	}
	d.refusedAt.Store(nil)
	err := d.eraseGaps()
	if errors.Is(err, errPageInUse) {
		err = d.eraseGaps()
	}
	return cmp.Or(d.try(func() error { return d.emptyWAL(d.ctx) }), err)
}

// vacuumIfFull lets PostgreSQL reuse the space now, and not only after its next automatic vacuum.
func (d *deletion) vacuumIfFull() {
	if d.refusedAt.Load() == nil {
		return
	}
	if _, err := d.writer.ExecContext(d.ctx, `VACUUM blobs, results, evaluations`); err != nil {
		// A table's first vacuum needs a page for its visibility map.
		d.options.Log.Warn("PostgreSQL cannot reuse the space of what was deleted; free a little space on its disk", "error", err)
		d.refusedAt.Store(new(time.Now()))
		return
	}
	d.refusedAt.Store(nil)
}

// freeSomePages moves pages from the end of the file into free ones. Each passes through the WAL.
func (d *deletion) freeSomePages() error {
	pages := 1024
	if d.diskIsFull {
		pages = 64
	}
	// The statement frees one page for each row that is read.
	_, err := all(d.ctx, d.writer, func(*struct{}) []any { return nil }, fmt.Sprintf(`PRAGMA incremental_vacuum(%d)`, pages))
	return err
}
