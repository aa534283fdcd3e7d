package storm

import (
	"slices"

	inquest "github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/report"
)

// subject implements diagnosis.Subject. It sees losses by looking after each step.
type subject struct {
	run *Run
	// index is that of the last submission of the name, or -1.
	index  int
	losses []report.Loss
	// workers and evictions are the topology's at the last look.
	workers, evictions int
}

// Subject implements diagnosis.Simulation.
func (r *Run) Subject(name string) inquest.Subject {
	w := &subject{run: r, index: -1}
	for i, s := range r.plan.submissions {
		if s.name == name {
			w.index = i
		}
	}
	if t := w.topology(); t != nil {
		w.workers, w.evictions = len(t.workers), t.evictions
	}
	return w
}

func (w *subject) topology() *topology {
	if w.index < 0 || w.index >= len(w.run.topologies) {
		return nil
	}
	return w.run.topologies[w.index]
}

func (w *subject) Standing() inquest.Standing {
	t := w.topology()
	if t == nil {
		return inquest.Standing{BeganMs: Never, EndMs: Never}
	}
	w.noteLosses(t)
	standing := inquest.Standing{
		State: t.state(), SubmitMs: t.atMs, BeganMs: t.startMs, EndMs: t.finishMs, Preempted: int64(t.evictions), CutShort: t.refusal != nil,
	}
	if t.alive() {
		standing.Pending = int64(len(t.executors) - t.placed)
	} else if standing.CutShort {
		standing.EndMs = t.atMs
	}
	return standing
}

func (w *subject) noteLosses(t *topology) {
	lost := int64(w.workers - len(t.workers))
	if t.evictions > w.evictions {
		w.losses = inquest.AddLoss(w.losses, report.Preempted, lost, w.run.nowMs, func() string {
			return "it was evicted by " + t.lastEvictedBy + ", which ranked above it and found no other room"
		})
	} else if lost > 0 && t.alive() {
		w.losses = inquest.AddLoss(w.losses, report.NodeLost, lost, w.run.nowMs, func() string { return t.verdict.reason.Message })
	}
	w.workers, w.evictions = len(t.workers), t.evictions
}

func (w *subject) Cause() report.ReasonCode {
	switch t := w.topology(); {
	case t == nil || !t.alive() || t.scheduled():
		return ""
	case t.verdict.reason.Code == "":
		return report.NextRound
	default:
		return t.verdict.reason.Code
	}
}

func (w *subject) Losses() []report.Loss { return slices.Clone(w.losses) }

// KillsInVain finds none, because Storm evicts only if the topology can then be scheduled.
func (*subject) KillsInVain() *inquest.InVain { return nil }

func (w *subject) Account() *inquest.Account {
	t := w.topology()
	if t == nil || t.scheduled() {
		return nil
	}
	row, _ := w.run.reportTopology(t)
	return w.AccountOf(*row.Reason)
}

func (w *subject) AccountOf(reason report.Reason) *inquest.Account {
	l := &ledger{Account: inquest.Account{Reason: reason}, run: w.run, topology: w.topology()}
	l.work()
	return &l.Account
}
