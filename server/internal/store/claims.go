package store

import (
	"context"
	"database/sql"
	"net/http"

	"github.com/fairground-sim/fairground/server/internal/problem"
)

// Claim is a job's right to run an evaluation. It ends when the evaluation ends, or is given to another job.
type Claim struct {
	Evaluation string
	Job        int64
}

// Start marks the evaluation as running, and returns its input, or nil if the claim has ended.
func (s *Store) Start(ctx context.Context, c Claim) (*Input, error) {
	return one(ctx, s.writer, nil, func(in *Input) []any { return []any{asJSON{in}} },
		`UPDATE evaluations SET state = 'running', started = $3, beats = beats + 1 WHERE id = $1 AND job = $2 AND `+unfinished+` RETURNING input`,
		c.Evaluation, c.Job, now())
}

// Heartbeat records that the worker is alive, and reports whether its claim is still valid.
func (s *Store) Heartbeat(ctx context.Context, c Claim, progress Progress) (holds bool, err error) {
	return changes(ctx, s.writer, `UPDATE evaluations SET beats = beats + 1, progress = $3 WHERE id = $1 AND job = $2 AND state = 'running'`,
		c.Evaluation, c.Job, asJSON{progress})
}

// PutBack marks an evaluation as queued, because its job will be tried again.
func (s *Store) PutBack(ctx context.Context, c Claim) error {
	_, err := changes(ctx, s.writer, `UPDATE evaluations SET state = 'queued', started = NULL, progress = NULL
		WHERE id = $1 AND job = $2 AND state = 'running'`, c.Evaluation, c.Job)
	return err
}

// ActiveClaim is a claim whose job has left the queue, with a count that rises while its worker is alive.
type ActiveClaim struct {
	Claim
	Heartbeats int64
}

// ActiveClaims lists the unfinished evaluations whose jobs River will not deliver soon.
func (s *Store) ActiveClaims(ctx context.Context) ([]ActiveClaim, error) {
	return all(ctx, s.reader, func(c *ActiveClaim) []any { return []any{&c.Evaluation, &c.Job, &c.Heartbeats} },
		`SELECT id, job, beats FROM evaluations WHERE `+unfinished+` AND NOT EXISTS (
			SELECT 1 FROM river_job WHERE river_job.id = job AND river_job.state IN ('available', 'retryable', 'scheduled'))`)
}

// mostLosses limits how often a run that crashes its worker is started again.
const mostLosses = 5

// Requeue gives an evaluation a new job, unless its worker has sent another heartbeat.
func (s *Store) Requeue(ctx context.Context, c ActiveClaim, queue Queue) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		losses, err := one(ctx, tx, nil, oneColumn[int], `UPDATE evaluations SET state = 'queued', started = NULL, progress = NULL, losses = losses + 1
			WHERE id = $1 AND job = $2 AND beats = $3 AND `+unfinished+` RETURNING losses`, c.Evaluation, c.Job, c.Heartbeats)
		if losses == nil {
			return err
		} else if *losses >= mostLosses {
			_, err = end(ctx, tx, c.Evaluation, Failed, false, problem.New(http.StatusInternalServerError, "worker-lost",
				"%d workers in turn died while running it; under the native engine it may need more memory than they have", *losses))
			return err
		}
		jobs, err := queue(ctx, tx, []string{c.Evaluation}, false)
		if err == nil {
			_, err = tx.ExecContext(ctx, `UPDATE evaluations SET job = $2 WHERE id = $1`, c.Evaluation, jobs[0])
		}
		return err
	})
}
