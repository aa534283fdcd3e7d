package sim

import (
	"github.com/fairground-sim/fairground/core/report"
)

// mixKind starts a decision. Three letters tell the kinds apart.
func (s *Sim) mixKind(kind report.DecisionKind) {
	s.digest.Mix(s.now.timeMs)
	s.digest.Mix(int64(kind[0])<<16 | int64(kind[1])<<8 | int64(kind[2]))
}

func (s *Sim) decideOnContainer(kind report.DecisionKind, c *Container) {
	s.mixKind(kind)
	s.digest.Mix(int64(c.App.Index)<<32 | int64(c.Node.Index))
	for _, amount := range c.Size[:len(s.Plan.Types)] {
		s.digest.Mix(amount)
	}
	if s.options.ListDecisions {
		s.list(report.Decision{
			Kind: kind, App: c.App.Spec.Name, Queue: c.App.queuePath, Node: c.Node.Spec.Name, Resources: s.Plan.Types.Named(*c.Size),
		})
	}
}

func (s *Sim) decideOnApp(kind report.DecisionKind, app *App) {
	decision := report.Decision{Kind: kind, App: app.Spec.Name}
	if kind == report.End {
		decision.State = app.State
	} else if kind != report.Reject {
		decision.Queue = app.queuePath
	}
	s.decide(decision)
}

func (s *Sim) decide(decision report.Decision) {
	s.mixKind(decision.Kind)
	s.digest.MixText(decision.App)
	s.digest.MixText(decision.Queue)
	s.digest.MixText(string(decision.State))
	if s.options.ListDecisions {
		s.list(decision)
	}
}

func (s *Sim) list(decision report.Decision) {
	decision.TimeMs = s.now.timeMs
	s.decisions = append(s.decisions, decision)
}

// TakeDecisions returns those made since the last call, if the Options ask for a list.
func (s *Sim) TakeDecisions() []report.Decision {
	decisions := s.decisions
	s.decisions = nil
	return decisions
}
