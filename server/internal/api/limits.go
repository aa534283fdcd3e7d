package api

import (
	"context"
	"errors"
	"net/http"
	"runtime"
	"time"

	"github.com/labstack/echo/v4"
)

// Limits bounds what requests can cost. The engine bounds a run's memory.
type Limits struct {
	// BodyMiB and Files bound one request, and Transfer the time to receive it or to send its answer.
	BodyMiB  int64
	Files    int
	Transfer time.Duration
	// RunTime bounds a run, from when its turn comes.
	RunTime time.Duration
	// Running runs go on at once, while up to Waiting more requests wait for their turn.
	Running, Waiting int
}

// DefaultLimits returns the limits that docs/api.md states.
func DefaultLimits() Limits {
	return Limits{BodyMiB: 64, Files: 1000, Transfer: time.Minute, RunTime: 5 * time.Minute, Running: runtime.GOMAXPROCS(0), Waiting: 16}
}

// gate counts requests from before their bodies are read, which bounds memory,
// but gives a turn to run only afterwards, so that a slow upload holds no core.
type gate struct {
	admitted, running chan struct{}
	runTime           time.Duration
}

func newGate(limits Limits) *gate {
	return &gate{
		admitted: make(chan struct{}, limits.Running+limits.Waiting),
		running:  make(chan struct{}, limits.Running),
		runTime:  limits.RunTime,
	}
}

func (g *gate) admit(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		select {
		case g.admitted <- struct{}{}:
			defer func() { <-g.admitted }()
			return next(c)
		default:
			c.Response().Header().Set(echo.HeaderRetryAfter, "5")
			return newProblem(http.StatusTooManyRequests, "busy", "the server holds %d requests, which is its limit; try again shortly", cap(g.admitted))
		}
	}
}

// inTurn waits for a turn, and calls run under the time limit.
func (g *gate) inTurn(ctx context.Context, run func(context.Context) (any, error)) (any, error) {
	select {
	case g.running <- struct{}{}:
		defer func() { <-g.running }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, g.runTime)
	defer cancel()
	result, err := run(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, newProblem(http.StatusUnprocessableEntity, "time-limit",
			"the run took longer than this server's limit of %s; end it sooner with `until`, or use the command line", g.runTime)
	}
	return result, err
}
