package explain

import (
	"maps"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/experiment/metric"
	"github.com/fairground-sim/fairground/core/report"
)

// notableMs is the least wait that is explained in preference to losses and later delays.
const notableMs = 5000

// follower replays the app's life, and asks it why after everything that happens.
type follower struct {
	*Inquiry
	run     diagnosis.Simulation
	subject diagnosis.Subject
	// wait splits the time before the app began, and held the time after.
	wait, held split
	inVain     *diagnosis.InVain

	// The app has had this cause, and had begun or not, since sinceMs.
	cause   report.ReasonCode
	began   bool
	sinceMs int64
}

func newFollower(q *Inquiry) *follower {
	run := q.world.Restore(q.job.SubmitMs - 1)
	run.StopAt(q.world.Report.TimeMs)
	return &follower{Inquiry: q, run: run, subject: run.Subject(q.App), wait: split{}, held: split{}}
}

func (f *follower) step(work int) (phase, error) {
	over, err := watch(f.run, f, work)
	if !over {
		return f, err
	}
	endMs := f.world.Report.TimeMs
	if f.AtMs != diagnosis.Never {
		endMs = max(endMs, f.AtMs)
	}
	f.closeStretch(endMs)
	f.answer.WaitByCause, f.answer.WaitMs = f.wait.totals()
	f.answer.HeldByCause, _ = f.held.totals()
	f.answer.Losses = append(f.answer.Losses, f.subject.Losses()...)
	end := f.subject.Standing()
	return newExaminer(f.Inquiry, f.chooseMoment(end), end, f.inVain), nil
}

func (f *follower) look() bool {
	standing, cause := f.subject.Standing(), f.subject.Cause()
	began := standing.BeganMs != diagnosis.Never
	if cause != f.cause || began != f.began {
		f.closeStretch(f.run.Now())
		f.cause, f.began = cause, began
	}
	f.inVain = f.subject.KillsInVain()
	return standing.EndMs != diagnosis.Never
}

func (f *follower) closeStretch(nowMs int64) {
	into := f.wait
	if f.began {
		into = f.held
	}
	into.add(f.cause, f.sinceMs, nowMs)
	f.sinceMs = nowMs
}

// chooseMoment takes the moment that was asked about, or else the one that tells most.
func (f *follower) chooseMoment(end diagnosis.Standing) moment {
	var loss *report.Loss
	if losses := f.answer.Losses; len(losses) > 0 && losses[0].FirstMs <= f.AtMs {
		loss = &losses[0]
	}
	job, wait, held := f.job, f.wait.worst(), f.held.worst()
	switch {
	case f.AtMs != diagnosis.Never:
		return moment{timeMs: f.AtMs, loss: loss}
	case end.CutShort:
		return moment{timeMs: end.EndMs}
	case job.Live() && job.Reason != nil && metric.Binds(job.Reason.Code) && (job.Stuck || loss == nil):
		return moment{timeMs: f.world.Report.TimeMs}
	case wait.totalMs >= notableMs, loss == nil && wait.totalMs > held.totalMs:
		return moment{timeMs: wait.longestFromMs}
	case loss != nil:
		return moment{timeMs: loss.FirstMs, loss: loss, prefersLoss: true}
	case held.totalMs > 0:
		return moment{timeMs: held.longestFromMs}
	}
	return moment{timeMs: min(end.EndMs, f.world.Report.TimeMs)}
}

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
	p.totalMs += toMs - fromMs
	if toMs-fromMs > p.longestMs {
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
