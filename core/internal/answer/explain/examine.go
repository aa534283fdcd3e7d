package explain

import (
	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/experiment/metric"
	"github.com/fairground-sim/fairground/core/report"
)

// moment is what to explain.
type moment struct {
	timeMs int64
	// loss, unless nil, is explained if no limit binds then, or if prefersLoss is set.
	loss        *report.Loss
	prefersLoss bool
}

// examiner replays the run up to one moment, and takes the scheduler's account of it.
type examiner struct {
	*Inquiry
	moment
	run     diagnosis.Simulation
	subject diagnosis.Subject
	// end is where the app stands when the whole run is over.
	end    diagnosis.Standing
	inVain *diagnosis.InVain
}

func newExaminer(q *Inquiry, at moment, end diagnosis.Standing, inVain *diagnosis.InVain) *examiner {
	stopMs := min(at.timeMs, end.EndMs, q.world.Report.TimeMs)
	run := q.world.Restore(stopMs)
	run.StopAt(stopMs)
	return &examiner{Inquiry: q, moment: at, run: run, subject: run.Subject(q.App), end: end, inVain: inVain}
}

func (e *examiner) step(work int) (phase, error) {
	over, err := e.run.Step(work)
	if !over || err != nil {
		return e, err
	}
	standing, cause := e.subject.Standing(), e.subject.Account()
	if e.loss != nil && (e.prefersLoss || !binds(cause)) {
		cause = e.subject.AccountOf(e.loss.Reason)
	}
	e.answer.TimeMs, e.answer.State, e.answer.Plugins = e.timeMs, standing.State, e.subject.Plugins()
	e.grown = true
	if e.inVain != nil {
		e.answer.InVain = &e.inVain.InVain
	}
	if cause != nil {
		e.tell(cause)
	}
	switch {
	case !binds(cause):
		e.answer.Note = "No limit holds it back at this moment, so there is nothing to fix."
	case e.NoFixes:
	case len(cause.Remedies) == 0:
		e.answer.Note = "Fairground knows of no setting that would change this."
	default:
		return newSearch(e.Inquiry, cause, standing, e.end), nil
	}
	return nil, nil
}

// tell enters an account in the answer. A limit that makes preemption kill in vain is
// part of the cause, and lifting it may help the victim as much as the app that waits.
func (e *examiner) tell(cause *diagnosis.Account) {
	if e.inVain != nil && e.inVain.Limit != nil {
		for _, setting := range e.inVain.Limit.Settings {
			cause.Cite(setting)
		}
		cause.Remedies = append(cause.Remedies, e.inVain.Limit.Remedies...)
	}
	e.answer.Reason = &cause.Reason
	e.answer.Arithmetic = append(e.answer.Arithmetic, cause.Arithmetic...)
	e.answer.Settings = append(e.answer.Settings, cause.Settings...)
}

// binds reports whether an account tells of a limit, and not of the mere passing of time.
func binds(a *diagnosis.Account) bool { return a != nil && metric.Binds(a.Reason.Code) }
