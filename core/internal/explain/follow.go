package explain

import (
	"maps"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/account"
	"github.com/fairground-sim/fairground/core/internal/metric"
	"github.com/fairground-sim/fairground/core/report"
)

// notableMs is the least wait that is explained in preference to losses and later delays.
const notableMs = 5000

// split is a time divided by cause, with each cause's longest stretch.
type split map[report.ReasonCode]*part

type part struct{ totalMs, longestMs, longestFromMs int64 }

func (s split) add(cause report.ReasonCode, fromMs, toMs int64) {
	if cause == "" || toMs <= fromMs {
		return
	}
	if s[cause] == nil {
		s[cause] = &part{}
	}
	p := s[cause]
	if p.totalMs += toMs - fromMs; toMs-fromMs > p.longestMs {
		p.longestMs, p.longestFromMs = toMs-fromMs, fromMs
	}
}

func (s split) totals() (byCause map[report.ReasonCode]int64, sum int64) {
	byCause = make(map[report.ReasonCode]int64, len(s))
	for cause, p := range s {
		byCause[cause], sum = p.totalMs, sum+p.totalMs
	}
	return byCause, sum
}

// worst is the part of the limit that cost most.
func (s split) worst() (worst part) {
	for _, cause := range slices.Sorted(maps.Keys(s)) {
		if metric.Binds(cause) && s[cause].totalMs > worst.totalMs {
			worst = *s[cause]
		}
	}
	return worst
}

// follow replays the app's life, and asks it why after everything that happens.
func (q *Inquiry) follow() {
	run := q.world.Restore(q.job.SubmitMs - 1)
	run.StopAt(q.world.Report.TimeMs)
	subject := run.Subject(q.App)
	wait, held := split{}, split{}
	into, cause, sinceMs := wait, report.ReasonCode(""), int64(0)
	began := false
	look := func() bool {
		standing := subject.Standing()
		if now := subject.Cause(); now != cause || began != (standing.BeganMs != account.Never) {
			into.add(cause, sinceMs, run.Now())
			if cause, sinceMs, began = now, run.Now(), standing.BeganMs != account.Never; began {
				into = held
			}
		}
		return standing.EndMs != account.Never
	}
	q.pass = &pass{run: run, look: look, then: func() {
		endMs := q.world.Report.TimeMs
		if q.AtMs != account.Never {
			endMs = max(endMs, q.AtMs)
		}
		into.add(cause, sinceMs, endMs)
		q.answer.WaitByCause, q.answer.WaitMs = wait.totals()
		q.answer.HeldByCause, _ = held.totals()
		q.answer.Losses = append(q.answer.Losses, subject.Losses()...)
		q.chooseMoment(subject.Standing(), wait.worst(), held.worst())
	}}
}

// chooseMoment examines the moment that was asked about, or else the one that tells most.
func (q *Inquiry) chooseMoment(end account.Standing, wait, held part) {
	var loss *report.Loss
	if losses := q.answer.Losses; len(losses) > 0 && losses[0].FirstMs <= q.AtMs {
		loss = &losses[0]
	}
	switch job := q.job; {
	case q.AtMs != account.Never:
		q.examine(q.AtMs, end, loss, false)
	case end.CutShort:
		q.examine(end.EndMs, end, nil, false)
	case job.Live() && job.Reason != nil && metric.Binds(job.Reason.Code) && (job.Stuck || loss == nil):
		q.examine(q.world.Report.TimeMs, end, nil, false)
	case wait.totalMs >= notableMs || loss == nil && wait.totalMs > held.totalMs:
		q.examine(wait.longestFromMs, end, nil, false)
	case loss != nil:
		q.examine(loss.FirstMs, end, loss, true)
	case held.totalMs > 0:
		q.examine(held.longestFromMs, end, nil, false)
	default:
		q.examine(min(end.EndMs, q.world.Report.TimeMs), end, nil, false)
	}
}
