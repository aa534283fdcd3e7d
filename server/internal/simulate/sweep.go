package simulate

import (
	"cmp"
	"context"
	"net/http"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/server/internal/problem"
	"github.com/fairground-sim/fairground/server/internal/sweep"
)

// Sweep makes a sweep's runs in this process, some at once. It calls onRun, never concurrently, as each ends.
// If ctx ends first, it returns the results so far together with the error.
func (l Local) Sweep(ctx context.Context, inputs []core.Input, atOnce int, onRun func(ended, total int)) ([]sweep.Result, error) {
	var (
		results = make([]sweep.Result, len(inputs))
		mutex   sync.Mutex
		ended   int
	)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i, input := range inputs {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			outcome, err := l.Run(running, input, "")
			if err == nil {
				results[i] = sweep.Result{Digest: outcome.Report.Digest, Passed: outcome.Report.Passed, Summary: sweep.Summarize(outcome.Report)}
			} else if running.Err() != nil {
				// A plugin that is stopped reports that as its own failure.
				return running.Err()
			} else if results[i].Failure = problem.Of(err); results[i].Failure.Status >= http.StatusInternalServerError {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			ended++
			onRun(ended, len(inputs))
			return nil
		})
	}
	err := group.Wait()
	return results, cmp.Or(ctx.Err(), err)
}
