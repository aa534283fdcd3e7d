// Package shrink cuts a failing case down to a small one.
package shrink

import (
	"context"
	"iter"
	"time"

	"github.com/fairground-sim/fairground/build/oracle/internal/timeout"
)

// Minimize returns a case that still fails, and that no longer does after any further simplification.
// Simpler must list the cases that are one step smaller, always in the same order.
//
// It stops early, with the smallest case so far, after limit. A smaller case can make a scheduler
// loop, so each try has only a tenth of that time, and one that uses it up is passed over.
func Minimize[T any](ctx context.Context, limit time.Duration, failing T, simpler func(T) iter.Seq[T], fails func(context.Context, T) bool) T {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	failsInTime := func(candidate T) (failed bool) {
		err := timeout.Run(ctx, "a smaller scenario", limit/10, func(ctx context.Context) error {
			failed = fails(ctx, candidate)
			return nil
		})
		return failed && err == nil
	}

	// After a success the scan goes on from the same place, because the parts before
	// it are likely to be needed still. It ends after a whole pass with no success.
	for skip := 0; ; {
		place, shrunk := 0, false
		for candidate := range simpler(failing) {
			if ctx.Err() != nil {
				return failing
			}
			if place >= skip && failsInTime(candidate) {
				failing, shrunk = candidate, true
				break
			}
			place++
		}
		switch {
		case shrunk:
			skip = place
		case skip > 0:
			skip = 0
		default:
			return failing
		}
	}
}
