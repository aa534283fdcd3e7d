package sim

import (
	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/report"
)

// decisionLog hashes every decision in order, and on request lists them.
type decisionLog struct {
	state     *cluster.State
	digest    record.Digest
	lists     bool
	decisions []report.Decision `checkpoint:"drop"`
}

// mixKind starts a decision in the digest. The kinds differ in their first three letters.
func (l *decisionLog) mixKind(kind report.DecisionKind) {
	l.digest.Mix(l.state.NowMs)
	l.digest.Mix(int64(kind[0])<<16 | int64(kind[1])<<8 | int64(kind[2]))
}

func (l *decisionLog) onContainer(kind report.DecisionKind, c *cluster.Container) {
	l.mixKind(kind)
	l.digest.Mix(int64(c.App.Index)<<32 | int64(c.Node.Index))
	for _, amount := range c.Size[:len(l.state.Spec.Types)] {
		l.digest.Mix(amount)
	}
	if l.lists {
		l.list(report.Decision{
			Kind: kind, App: c.App.Spec.Name, Queue: c.App.QueuePath, Node: c.Node.Spec.Name, Resources: l.state.Spec.Types.Named(*c.Size),
		})
	}
}

func (l *decisionLog) onApp(kind report.DecisionKind, app *cluster.App) {
	decision := report.Decision{Kind: kind, App: app.Spec.Name}
	if kind == report.End {
		decision.State = app.State
	} else if kind != report.Reject {
		decision.Queue = app.QueuePath
	}
	l.add(decision)
}

func (l *decisionLog) add(decision report.Decision) {
	l.mixKind(decision.Kind)
	l.digest.MixText(decision.App)
	l.digest.MixText(decision.Queue)
	l.digest.MixText(string(decision.State))
	if l.lists {
		l.list(decision)
	}
}

func (l *decisionLog) list(decision report.Decision) {
	decision.TimeMs = l.state.NowMs
	l.decisions = append(l.decisions, decision)
}

// TakeDecisions returns the decisions since the last call, if the Options ask for a list.
func (s *Sim) TakeDecisions() []report.Decision {
	decisions := s.log.decisions
	s.log.decisions = nil
	return decisions
}

// Digest is the hash of all decisions so far.
func (s *Sim) Digest() record.Digest { return s.log.digest }
