package store

import (
	"context"
	"database/sql"
	"net/http"

	"github.com/google/uuid"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/server/internal/problem"
	"github.com/fairground-sim/fairground/server/internal/sweep"
)

// Queue adds a job for each evaluation within a transaction, and returns the jobs' ids.
type Queue func(ctx context.Context, tx *sql.Tx, evaluations []string, inSweep bool) ([]int64, error)

// Submission is one evaluation or, if it has a Layout, all the evaluations of a sweep.
type Submission struct {
	Name   string
	Inputs []core.Input
	Layout *sweep.Layout
	// Only results that this Build stored are reused. MostQueued limits how many evaluations may wait.
	Build      string
	MostQueued int
}

// newID returns an id that sorts by time of creation.
func newID() string { return uuid.Must(uuid.NewV7()).String() }

// entry is an evaluation that is about to be stored.
type entry struct {
	id    string
	input Input
	// sameAs is an evaluation whose result this one copies. If there is none, job is set.
	sameAs *string
	job    *int64
	// leftOut is nil in a sweep, which holds it for all its evaluations.
	leftOut any
}

// Submit redacts the files, and then stores and queues all of a submission, or nothing.
// It returns the id of the sweep, or of the one evaluation.
func (s *Store) Submit(ctx context.Context, sub Submission, queue Queue) (id string, err error) {
	r, err := s.options.Redact.inputs(ctx, sub.Inputs)
	if err != nil {
		return "", err
	}
	files, entries := newBlobs(), make([]entry, len(r.inputs))
	for i, input := range r.inputs {
		entries[i] = entry{id: newID(), input: files.addInput(input)}
	}
	var sweepID *string
	if sub.Layout == nil {
		id = entries[0].id
		entries[0].leftOut = asJSON{r.leftOut}
	} else {
		id = newID()
		sweepID = &id
	}
	return id, s.add(ctx, func(tx *sql.Tx) error {
		err := s.storeBlobs(ctx, tx, id, files)
		if err == nil {
			err = sub.queue(ctx, tx, entries, queue)
		}
		if err == nil && sub.Layout != nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO sweeps (id, created, name, layout, left_out) VALUES ($1, $2, $3, $4, $5)`,
				id, now(), asJSON{sub.Name}, asJSON{r.layout(*sub.Layout, sub.Inputs)}, asJSON{r.leftOut})
		}
		for i := 0; err == nil && i < len(entries); i++ {
			err = entries[i].insert(ctx, tx, sweepID, sub.Name)
		}
		return err
	})
}

// queue gives each entry a result to copy, or a job.
func (sub *Submission) queue(ctx context.Context, tx *sql.Tx, entries []entry, queue Queue) (err error) {
	var ids []string
	for i := range entries {
		if entries[i].sameAs, err = identical(ctx, tx, &entries[i].input, sub.Build); err != nil {
			return err
		} else if entries[i].sameAs == nil {
			ids = append(ids, entries[i].id)
		}
	}
	if ids == nil {
		return nil
	}
	switch waiting, err := count(ctx, tx, `SELECT count(*) FROM evaluations WHERE state = 'queued'`); {
	case err != nil:
		return err
	case len(ids) > sub.MostQueued:
		return problem.New(http.StatusRequestEntityTooLarge, "too-large", "the sweep has %d runs, and this server queues at most %d", len(ids), sub.MostQueued)
	case waiting+len(ids) > sub.MostQueued:
		return problem.New(http.StatusTooManyRequests, "queue-full", "%d evaluations wait, and %d more would pass this server's limit of %d", waiting, len(ids), sub.MostQueued)
	}
	jobs, err := queue(ctx, tx, ids, sub.Layout != nil)
	for i := 0; err == nil && i < len(entries); i++ {
		if entries[i].sameAs == nil {
			entries[i].job, jobs = &jobs[0], jobs[1:]
		}
	}
	return err
}

func (e *entry) insert(ctx context.Context, tx *sql.Tx, sweepID *string, name string) error {
	state, created, finished := Queued, now(), (*int64)(nil)
	if e.sameAs != nil {
		state, finished = Done, &created
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO evaluations (id, sweep, name, state, cached, created, finished, job, input_hash, input, left_out)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
		e.id, sweepID, asJSON{name}, state, e.sameAs != nil, created, finished, e.job, e.input.hash(), asJSON{&e.input}, e.leftOut)
	if err != nil || e.sameAs == nil {
		return err
	}
	return copyResult(ctx, tx, *e.sameAs, e.id)
}
