package simulate

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/server/internal/problem"
	"github.com/fairground-sim/fairground/server/internal/sweep"
)

// Sweep makes a sweep's runs in this process, some at once. It calls onRun, never concurrently, as each ends.
// If ctx ends first, it returns the results so far together with the error.
func (l Local) Sweep(ctx context.Context, inputs []core.Input, atOnce int, onRun func(ended, total int)) ([]sweep.Result, error) {
	s := &sweepRuns{inputs: inputs, results: make([]sweep.Result, len(inputs)), onRun: onRun}
	group, running := errgroup.WithContext(ctx)
	for range min(atOnce, len(inputs)) {
		group.Go(func() (err error) {
			for err == nil && s.taken.Load() < int64(len(inputs)) {
				err = l.Engine(running, func(on core.Carrier) error { return s.runSome(running, on) })
			}
			return err
		})
	}
	err := group.Wait()
	return s.results, cmp.Or(ctx.Err(), err)
}

// sweepRuns is the work that a sweep's goroutines share.
type sweepRuns struct {
	inputs  []core.Input
	results []sweep.Result
	taken   atomic.Int64

	// mutex guards ended and the calls of onRun.
	mutex sync.Mutex
	ended int
	onRun func(ended, total int)
}

// runSome makes runs on one core, which parses the files once. It returns after a run that failed or
// had plugins, because their instances are freed only with the core.
func (s *sweepRuns) runSome(ctx context.Context, on core.Carrier) error {
	for {
		i := int(s.taken.Add(1)) - 1
		if i >= len(s.inputs) {
			return nil
		}
		result, err := core.Run(ctx, on, s.inputs[i], nil)
		switch {
		case err == nil:
			s.results[i] = sweep.Result{Digest: result.Digest, Passed: result.Passed, Summary: sweep.Summarize(result)}
		case ctx.Err() != nil:
			// A plugin that is stopped reports that as its own failure.
			return ctx.Err()
		case problem.Of(err).Status >= http.StatusInternalServerError:
			return err
		default:
			s.results[i].Failure = problem.Of(err)
		}
		s.mutex.Lock()
		s.ended++
		s.onRun(s.ended, len(s.inputs))
		s.mutex.Unlock()
		if result == nil || len(result.Plugins) > 0 {
			return nil
		}
	}
}
