package store

import (
	"context"
	"time"

	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/problem"
	"github.com/fairground-sim/fairground/server/internal/sweep"
)

// Sweep is a stored sweep.
type Sweep struct {
	ID        string       `json:"id"`
	Name      string       `json:"name,omitempty"`
	State     State        `json:"state" enum:"queued,running,done,cancelled" doc:"It is done once every run has ended, even if some failed."`
	CreatedAt time.Time    `json:"createdAt"`
	Runs      RunCounts    `json:"runs"`
	Table     *sweep.Table `json:"table,omitempty" doc:"The runs so far. Lists and events leave it out."`

	LeftOut []report.Finding `json:"leftOut,omitempty" doc:"What was left out of the files and settings before they were stored. Lists do not have it."`
}

// RunCounts counts a sweep's evaluations by state.
type RunCounts struct {
	Total     int `json:"total"`
	Queued    int `json:"queued"`
	Running   int `json:"running"`
	Done      int `json:"done"`
	Failed    int `json:"failed"`
	Cancelled int `json:"cancelled"`
}

func (c RunCounts) state() State {
	switch {
	case c.Queued == c.Total:
		return Queued
	case c.Queued+c.Running > 0:
		return Running
	case c.Cancelled > 0:
		return Cancelled
	}
	return Done
}

// notDeleted hides a sweep whose evaluations are being removed.
const notDeleted = `id NOT IN (SELECT owner FROM deletions)`

func (s *Store) sweeps(ctx context.Context, choice string, args ...any) ([]Sweep, error) {
	found, err := all(ctx, s.reader, func(w *Sweep) []any {
		c := &w.Runs
		return []any{&w.ID, asJSON{&w.Name}, asTime{&w.CreatedAt}, &c.Total, &c.Queued, &c.Running, &c.Done, &c.Failed, &c.Cancelled}
	}, `SELECT w.id, w.name, w.created, count(*), count(*) FILTER (WHERE state = 'queued'), count(*) FILTER (WHERE state = 'running'),
			count(*) FILTER (WHERE state = 'done'), count(*) FILTER (WHERE state = 'failed'), count(*) FILTER (WHERE state = 'cancelled')
		FROM (SELECT id, name, created FROM sweeps WHERE `+notDeleted+` AND `+choice+`) AS w JOIN evaluations ON sweep = w.id
		GROUP BY w.id, w.name, w.created ORDER BY w.id DESC`, args...)
	for i := range found {
		found[i].State = found[i].Runs.state()
	}
	return found, err
}

// Sweep returns a sweep without its table.
func (s *Store) Sweep(ctx context.Context, id string) (*Sweep, error) {
	found, err := s.sweeps(ctx, `id = $1`, id)
	if err != nil {
		return nil, err
	} else if len(found) == 0 {
		return nil, problem.NotFound("sweep", id)
	}
	leftOut, err := one(ctx, s.reader, problem.NotFound("sweep", id), func(f *[]report.Finding) []any { return []any{asJSON{f}} },
		`SELECT left_out FROM sweeps WHERE id = $1`, id)
	if err != nil {
		return nil, err
	}
	found[0].LeftOut = *leftOut
	return &found[0], nil
}

func (s *Store) Sweeps(ctx context.Context, page Page) ([]Sweep, error) {
	return s.sweeps(ctx, `id < $1 ORDER BY id DESC LIMIT $2`, page.bound(), page.Limit)
}

// Results returns what a sweep's table is made of.
func (s *Store) Results(ctx context.Context, id string) (*sweep.Layout, []sweep.Result, error) {
	results, err := all(ctx, s.reader, func(r *sweep.Result) []any {
		return []any{&r.Digest, &r.Passed, asJSON{&r.Summary}, asJSON{&r.Failure}}
	}, `SELECT coalesce(digest, ''), coalesce(passed, FALSE), summary, problem
		FROM evaluations LEFT JOIN results ON evaluation = id WHERE sweep = $1 ORDER BY id`, id)
	if err != nil {
		return nil, nil, err
	}
	// The layout is read last: if the sweep is not deleted by now, the results were complete.
	layout, err := one(ctx, s.reader, problem.NotFound("sweep", id), func(l *sweep.Layout) []any { return []any{asJSON{l}} },
		`SELECT layout FROM sweeps WHERE id = $1 AND `+notDeleted, id)
	if err == nil && len(results) == 0 {
		err = problem.NotFound("sweep", id)
	}
	return layout, results, err
}
