package store

import (
	"context"
	"fmt"
	"time"

	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/problem"
)

// State is the state of an evaluation or a sweep.
type State string

const (
	Queued    State = "queued"
	Running   State = "running"
	Done      State = "done"
	Failed    State = "failed"
	Cancelled State = "cancelled"

	// unfinished is the condition that a state is not final.
	unfinished = `state IN ('queued', 'running')`
)

// Final reports whether the state can no longer change.
func (s State) Final() bool { return s != Queued && s != Running }

// Evaluation is a stored run.
type Evaluation struct {
	ID         string    `json:"id"`
	Name       string    `json:"name,omitempty"`
	Sweep      string    `json:"sweep,omitempty" doc:"The sweep that it is part of."`
	State      State     `json:"state" enum:"queued,running,done,failed,cancelled"`
	Cached     bool      `json:"cached" doc:"Whether the result is that of an earlier, identical request."`
	CreatedAt  time.Time `json:"createdAt"`
	StartedAt  time.Time `json:"startedAt,omitzero"`
	FinishedAt time.Time `json:"finishedAt,omitzero"`
	Input      Input     `json:"input"`

	LeftOut []report.Finding `json:"leftOut,omitempty" doc:"What was left out of the files before they were stored. Lists do not have it."`

	Progress *Progress        `json:"progress,omitempty" doc:"Set while it runs."`
	Error    *problem.Problem `json:"error,omitempty" doc:"Set if it has failed."`
	Build    string           `json:"build,omitempty" doc:"The build that gave the result."`
	Digest   string           `json:"digest,omitempty"`
	Passed   *bool            `json:"passed,omitempty"`
	Report   Report           `json:"report,omitempty" doc:"Set once it is done, except in lists and events."`
}

// Progress says how far a run has come.
type Progress struct {
	Fraction   float64 `json:"fraction"`
	TimeMs     int64   `json:"timeMs"`
	Containers int64   `json:"containers"`
}

const (
	evaluationColumns = `id, name, coalesce(sweep, ''), state, cached, created, started, finished, input, progress, problem,
		coalesce(build, ''), coalesce(digest, ''), passed`
	fromEvaluations = ` FROM evaluations LEFT JOIN results ON evaluation = id `
)

func evaluationFields(e *Evaluation) []any {
	return []any{
		&e.ID, asJSON{&e.Name}, &e.Sweep, &e.State, &e.Cached, asTime{&e.CreatedAt}, asTime{&e.StartedAt}, asTime{&e.FinishedAt},
		asJSON{&e.Input}, asJSON{&e.Progress}, asJSON{&e.Error}, &e.Build, &e.Digest, &e.Passed,
	}
}

// Evaluation returns an evaluation without its report.
func (s *Store) Evaluation(ctx context.Context, id string) (*Evaluation, error) {
	fields := func(e *Evaluation) []any { return append(evaluationFields(e), asJSON{&e.LeftOut}) }
	const leftOut = `coalesce(left_out, (SELECT w.left_out FROM sweeps AS w WHERE w.id = sweep))`
	return one(ctx, s.reader, problem.NotFound("evaluation", id), fields, `SELECT `+evaluationColumns+`, `+leftOut+fromEvaluations+`WHERE id = $1`, id)
}

// Evaluations lists a sweep's evaluations. If sweep is empty, it lists those that are in no sweep.
// An empty state matches all states.
func (s *Store) Evaluations(ctx context.Context, sweep string, state State, page Page) ([]Evaluation, error) {
	conditions, args := `WHERE id < $1 AND sweep IS NULL`, []any{page.bound(), page.Limit}
	if sweep != "" {
		conditions, args = `WHERE id < $1 AND sweep = $3`, append(args, sweep)
	}
	if state != "" {
		args = append(args, state)
		conditions += fmt.Sprintf(` AND state = $%d`, len(args))
	}
	return all(ctx, s.reader, evaluationFields, `SELECT `+evaluationColumns+fromEvaluations+conditions+` ORDER BY id DESC LIMIT $2`, args...)
}

// Cancel ends an evaluation, or all those of a sweep, unless they have ended. A worker notices at its next heartbeat.
func (s *Store) Cancel(ctx context.Context, id string) error {
	_, err := changes(ctx, s.writer, `UPDATE evaluations SET state = 'cancelled', finished = $2, progress = NULL
		WHERE (id = $1 OR sweep = $1) AND `+unfinished, id, now())
	return err
}

// Unfinished counts the evaluations in a state that is not final.
func (s *Store) Unfinished(ctx context.Context, state State) (int, error) {
	return count(ctx, s.reader, `SELECT count(*) FROM evaluations WHERE state = $1`, state)
}

func count(ctx context.Context, on session, query string, args ...any) (int, error) {
	n, err := one(ctx, on, nil, oneColumn[int], query, args...)
	if err != nil {
		return 0, err
	}
	return *n, nil
}
