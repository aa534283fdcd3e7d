package timeout

import (
	"context"
	"errors"
	"testing"
	"time"
)

func waitForEnd(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestASeriesCountsATimeoutAndGoesOn(t *testing.T) {
	series := Series{Limit: time.Millisecond}
	finished, err := series.Run(t.Context(), "loop", waitForEnd)
	if finished || err != nil || series.Exceeded != 1 {
		t.Errorf("finished %t, error %v, %d timeouts", finished, err, series.Exceeded)
	}
	series.Limit = time.Hour
	finished, err = series.Run(t.Context(), "next", func(context.Context) error { return nil })
	if !finished || err != nil || series.Exceeded != 1 {
		t.Errorf("finished %t, error %v, %d timeouts", finished, err, series.Exceeded)
	}
}

func TestAnInterruptIsNotATimeout(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	series := Series{Limit: time.Hour}
	_, err := series.Run(ctx, "loop", waitForEnd)
	if !errors.Is(err, context.Canceled) || series.Exceeded != 0 {
		t.Errorf("error %v, %d timeouts", err, series.Exceeded)
	}
}
