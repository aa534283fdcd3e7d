package sim

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/report"
)

// subject implements diagnosis.Subject.
type subject struct {
	sim *Sim
	// index is -1 for a name that the Plan lacks.
	index  int
	losses []report.Loss
	// orphanedMs is when the app last lost its AM.
	orphanedMs int64
	// cause was last worked out at causeMs.
	cause   report.ReasonCode
	causeMs int64
	kills   killWatch
}

// Subject implements diagnosis.Simulation. A copy of the Sim is not watched.
func (s *Sim) Subject(name string) diagnosis.Subject {
	w := &subject{sim: s, orphanedMs: Never, index: slices.IndexFunc(s.Plan.Apps, func(a workload.App) bool { return a.Name == name })}
	s.onLoss = w.lose
	return w
}

func (w *subject) app() *App {
	if w.index < 0 {
		return nil
	}
	return w.sim.Apps[w.index]
}

func (w *subject) Standing() diagnosis.Standing {
	app := w.app()
	if app == nil {
		return diagnosis.Standing{BeganMs: Never, EndMs: Never}
	}
	standing := diagnosis.Standing{
		State: app.State, SubmitMs: app.submitMs, BeganMs: app.firstTaskMs, EndMs: app.finishMs, Preempted: app.preempted, Tasks: app.tasks(),
		CutShort: app.fate != nil && app.fate.Code != report.KilledByEvent,
	}
	if app.State == report.Finished {
		standing.BeganMs = min(app.firstTaskMs, app.finishMs)
	}
	for _, ask := range app.Asks {
		standing.Pending += ask.Pending
	}
	return standing
}

// tasks counts the app's running containers, but for its AM.
func (a *App) tasks() int64 {
	count := int64(len(a.Containers))
	if a.Spec.AM != nil {
		count--
	}
	return max(count, 0)
}

func (w *subject) Cause() report.ReasonCode {
	s, app := w.sim, w.app()
	switch {
	case app == nil || len(app.Asks) == 0:
		if w.cause = ""; app != nil && app.isWaiting() {
			return report.AMStarting
		}
	// A limit goes on binding until something changes. The other causes pass with time alone.
	case s.changedMs >= w.causeMs && s.changedMs == s.now.timeMs,
		w.cause == "" || w.cause == report.NextHeartbeat || w.cause == report.LocalityDelay:
		w.cause, w.causeMs = s.why(app).Code, s.now.timeMs
	}
	return w.cause
}

func (w *subject) Losses() []report.Loss { return w.losses }

func (w *subject) lose(c *Container, code report.ReasonCode) {
	s := w.sim
	if code == report.Preempted && w.kills.isOn {
		w.noteKill(c)
	}
	if c.App.Index != w.index || code == report.AMLost && w.orphanedMs != s.now.timeMs {
		return
	}
	if c.Ask.IsAM() {
		w.orphanedMs = s.now.timeMs
	}
	w.losses = diagnosis.AddLoss(w.losses, code, 1, s.now.timeMs, func() string {
		switch code {
		case report.Preempted:
			return s.describePreemption(c)
		case report.NodeLost:
			return c.Node.Spec.Name + " left the cluster"
		default:
			return "its AM was lost, and its tasks end with it"
		}
	})
}

func (w *subject) Account() *diagnosis.Account {
	switch app := w.app(); {
	case app == nil:
		return nil
	case app.fate != nil:
		return w.AccountOf(*app.fate)
	case len(app.Asks) > 0:
		return w.sim.account(app, w.sim.why(app))
	case app.isWaiting():
		return &diagnosis.Account{Reason: report.Reason{Code: report.AMStarting, Message: "its AM runs, and has not yet asked for anything"}}
	}
	return nil
}

func (w *subject) AccountOf(reason report.Reason) *diagnosis.Account {
	return w.sim.account(w.app(), Refusal{Code: reason.Code, Text: cmp.Or(reason.Message, string(reason.Code))})
}

// noteLoss comes just before a container is cut short. AMLost stands for any end of an attempt.
func (s *Sim) noteLoss(c *Container, kind report.DecisionKind) {
	switch {
	case kind == report.Preempt:
		s.onLoss(c, report.Preempted)
	case c.App.firstBeatMs != Never:
		s.onLoss(c, report.NodeLost)
	default:
		s.onLoss(c, report.AMLost)
	}
}
