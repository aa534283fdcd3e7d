package expect

import (
	"errors"
	"fmt"
	"time"

	"github.com/fairground-sim/fairground/core/internal/experiment/metric"
	"github.com/fairground-sim/fairground/core/internal/input/units"
	"github.com/fairground-sim/fairground/core/report"
)

const dayMs = 24 * 3600 * 1000

// deadline is the value of an expectation's key `by`.
type deadline struct {
	// atMs is the deadline in virtual time. A daily deadline also falls whole days before and after that.
	atMs  int64
	daily bool
}

func parseDeadline(text string, start report.Start) (deadline, error) {
	origin, known := start.At(0)
	if !known {
		return deadline{}, errors.New("the clock time of time 0 is not known; give a trace with dates, or a line such as start: 2026-03-10T00:00:00Z")
	}
	for _, layout := range []string{"15:04", "15:04:05"} {
		clock, err := time.ParseInLocation(layout, text, time.UTC)
		if err == nil {
			at := time.Date(origin.Year(), origin.Month(), origin.Day(), clock.Hour(),
				clock.Minute(), clock.Second(), 0, origin.Location())
			return deadline{atMs: at.UnixMilli() - origin.UnixMilli(), daily: true}, nil
		}
	}
	at, ok := units.ParseDate(text, origin.Location())
	if !ok {
		return deadline{}, fmt.Errorf("%.80q is neither a time of day, such as 06:00, nor a date, such as 2026-03-10 06:00", text)
	}
	return deadline{atMs: at.UnixMilli() - origin.UnixMilli()}, nil
}

// after gives the deadline of a job that is submitted at submitMs.
func (d deadline) after(submitMs int64) int64 {
	if !d.daily {
		return d.atMs
	}
	sinceLastMs := ((submitMs-d.atMs)%dayMs + dayMs) % dayMs
	return submitMs - sinceLastMs + dayMs
}

// tightest gives the job that ends latest for its own deadline. The group must have one that was accepted.
func (d deadline) tightest(group metric.Group) (worst *metric.Job) {
	lateness := func(j *metric.Job) int64 { return j.EndMs() - d.after(j.SubmitMs) }
	for _, job := range group.Jobs() {
		if job.WasAccepted() && (worst == nil || lateness(job) > lateness(worst)) {
			worst = job
		}
	}
	return worst
}
