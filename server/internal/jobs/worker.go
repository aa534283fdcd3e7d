package jobs

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/riverqueue/river"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/server/internal/problem"
	"github.com/fairground-sim/fairground/server/internal/simulate"
	"github.com/fairground-sim/fairground/server/internal/store"
)

const (
	heartbeatInterval = 250 * time.Millisecond
	// fullDiskPause is how long work waits for room on the disk before it is tried again.
	fullDiskPause = 3 * time.Second
)

var errClaimEnded = errors.New("the evaluation was cancelled, deleted or given to another worker")

type worker struct {
	river.WorkerDefaults[args]
	*Pool
}

// NextRetry waits only a second, because a job fails only when the database does.
func (*worker) NextRetry(*river.Job[args]) time.Time { return time.Now().Add(time.Second) }

func (w *worker) Work(ctx context.Context, job *river.Job[args]) error {
	err := w.attempt(ctx, job)
	if errors.Is(err, store.ErrFull) {
		w.Log.Warn("an evaluation waits for room on the disk", "id", job.Args.Evaluation, "error", err)
		// A snooze uses up none of the job's attempts, so the run outlasts a disk that stays full.
		return river.JobSnooze(fullDiskPause)
	}
	return err
}

func (w *worker) attempt(ctx context.Context, job *river.Job[args]) error {
	claim, began := store.Claim{Evaluation: job.Args.Evaluation, Job: job.ID}, time.Now()
	input, err := w.Store.Start(ctx, claim)
	if input == nil {
		return err
	}
	run, cancelRun := context.WithCancelCause(ctx)
	defer cancelRun(nil)
	var progress atomic.Pointer[store.Progress]
	progress.Store(&store.Progress{})
	defer every(run, heartbeatInterval, func(ctx context.Context) {
		// Without the database the run goes on, as it may be back by the end.
		if holds, err := w.Store.Heartbeat(ctx, claim, *progress.Load()); err == nil && !holds {
			cancelRun(errClaimEnded)
		}
	})()

	outcome, err := w.evaluate(run, claim.Evaluation, input, func(p core.Progress) {
		progress.Store(&store.Progress{Fraction: p.Fraction, TimeMs: p.TimeMs, Containers: p.Containers})
	})
	if err != nil && errors.Is(context.Cause(run), errClaimEnded) {
		outcome, err = "cancelled", nil
	} else if err != nil {
		outcome = "interrupted"
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = w.Store.PutBack(last, claim) // if this fails, the evaluation only shows as running for longer
	}
	took := time.Since(began)
	w.metrics.runs.WithLabelValues(outcome).Observe(took.Seconds())
	w.Log.Info("evaluation", "id", claim.Evaluation, "outcome", outcome, "took", took)
	return err
}

// evaluate gives the evaluation its final state. An error means that it must be tried again.
func (w *worker) evaluate(ctx context.Context, id string, stored *store.Input, onStep func(core.Progress)) (outcome string, err error) {
	if found, err := w.Store.FinishAsBefore(ctx, id, w.Build, stored); found || err != nil {
		return "cached", err
	}
	input, err := w.Store.Load(ctx, stored)
	if err != nil {
		return "", err
	}
	result, err := simulate.Within(ctx, w.RunTime, func(ctx context.Context) (_ simulate.Outcome, err error) {
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("%v\n%s", fault, debug.Stack())
			}
		}()
		return simulate.Local{Engine: w.Engine, OnStep: onStep}.Run(ctx, input, "")
	})
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err == nil:
		return "done", w.Store.Finish(ctx, id, w.Build, result.Report)
	}
	failure := problem.Of(err)
	if failure.Status == http.StatusInternalServerError {
		w.Log.Error("evaluation failed", "id", id, "error", err)
	}
	return "failed", w.Store.Fail(ctx, id, failure)
}

type metrics struct{ runs *prometheus.HistogramVec }

func newMetrics(registry prometheus.Registerer) metrics {
	return metrics{promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{
		Name: "fairground_run_duration_seconds", Help: "Time that this process's workers spent on each evaluation, by outcome.",
		Buckets: prometheus.ExponentialBuckets(0.01, 3, 11),
	}, []string{"outcome"})}
}
