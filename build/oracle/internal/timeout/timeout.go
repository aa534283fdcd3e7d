// Package timeout limits the wall time of one scenario, so that a scheduler that loops cannot hang the oracle.
package timeout

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/pprof"
	"time"
)

// ErrExceeded says that a scenario used up its time.
var ErrExceeded = errors.New("timed out")

// grace is how long work may take to return after its time is up.
const grace = time.Minute

// Flag defines -timeout.
func Flag(limit *time.Duration) {
	flag.DurationVar(limit, "timeout", 2*time.Minute, "the wall `time` that one scenario may take")
}

// Run calls work with a context that ends after limit, and returns ErrExceeded if it did.
//
// Fairground looks at the context only between steps. If it loops inside one, nothing can
// stop it, so Run prints the stacks and exits with status 1.
func Run(ctx context.Context, name string, limit time.Duration, work func(context.Context) error) error {
	watchdog := time.AfterFunc(limit+grace, func() {
		fmt.Fprintf(os.Stderr, "%s timed out after %v, and cannot be stopped:\n", name, limit)
		_ = pprof.Lookup("goroutine").WriteTo(os.Stderr, 1) // There is nowhere else to report a failed write.
		os.Exit(1)
	})
	defer watchdog.Stop()

	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := work(limited)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil && err != nil:
		return fmt.Errorf("%s %w after %v: %w", name, ErrExceeded, limit, err)
	case limited.Err() != nil:
		return fmt.Errorf("%s %w after %v", name, ErrExceeded, limit)
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// Series runs scenarios one after another. One that times out does not stop the others.
type Series struct {
	Limit time.Duration
	// Exceeded counts the scenarios that timed out.
	Exceeded int
}

// Run is the package's Run, but it prints and counts a timeout, and does not return it.
func (s *Series) Run(ctx context.Context, name string, work func(context.Context) error) (finished bool, err error) {
	err = Run(ctx, name, s.Limit, work)
	if errors.Is(err, ErrExceeded) {
		fmt.Println(err)
		s.Exceeded++
		return false, nil
	}
	return err == nil, err
}
