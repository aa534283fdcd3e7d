// Package diagnose answers questions about a Storm run. It takes the reason that the
// scheduler gave a topology, and adds the settings behind it and the changes that might help.
package diagnose

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
	"github.com/fairground-sim/fairground/core/internal/storm/hooks"
	"github.com/fairground-sim/fairground/core/internal/storm/nimbus"
	"github.com/fairground-sim/fairground/core/report"
)

// subject implements diagnosis.Subject. It finds lost workers by looking at the topology after each step.
type subject struct {
	state *cluster.State
	hooks *hooks.Hooks
	// index is that of the last submission of the name, or -1.
	index  int
	losses []report.Loss
	// workers and evictions are the topology's counts at the previous look.
	workers, evictions int
}

// Watch starts to watch a topology, which may not have been submitted yet.
func Watch(run *nimbus.Run, name string) diagnosis.Subject {
	s := &subject{state: run.Cluster, hooks: run.Hooks, index: -1}
	for i, submission := range s.state.Setup.Submissions {
		if submission.Name == name {
			s.index = i
		}
	}
	t := s.topology()
	if t != nil {
		s.workers, s.evictions = len(t.Workers), t.Evictions
	}
	return s
}

// topology returns nil until the topology has been submitted.
func (s *subject) topology() *cluster.Topology {
	if s.index < 0 || s.index >= len(s.state.Topologies) {
		return nil
	}
	return s.state.Topologies[s.index]
}

func (s *subject) Standing() diagnosis.Standing {
	t := s.topology()
	if t == nil {
		return diagnosis.Standing{BeganMs: diagnosis.Never, EndMs: diagnosis.Never}
	}
	s.recordLosses(t)
	standing := diagnosis.Standing{
		State: t.State(), SubmitMs: t.SubmitMs, BeganMs: t.StartMs, EndMs: t.FinishMs,
		Preempted: int64(t.Evictions), CutShort: t.Rejection != nil,
	}
	if t.Alive() {
		standing.Pending = int64(t.Unplaced())
	} else if t.Rejection != nil {
		standing.EndMs = t.SubmitMs
	}
	return standing
}

func (s *subject) recordLosses(t *cluster.Topology) {
	lost := int64(s.workers - len(t.Workers))
	if t.Evictions > s.evictions {
		s.losses = diagnosis.AddLoss(s.losses, report.Preempted, lost, s.state.NowMs, func() string {
			return "it was evicted by " + t.LastEvictedBy + ", which ranked above it and found no other room"
		})
	} else if lost > 0 && t.Alive() {
		s.losses = diagnosis.AddLoss(s.losses, report.NodeLost, lost, s.state.NowMs, func() string {
			return t.Status.Reason.Message
		})
	}
	s.workers, s.evictions = len(t.Workers), t.Evictions
}

func (s *subject) Cause() report.ReasonCode {
	t := s.topology()
	if t == nil || !t.NeedsScheduling() {
		return ""
	}
	return cmp.Or(t.Status.Reason.Code, report.NextRound)
}

func (s *subject) Losses() []report.Loss { return slices.Clone(s.losses) }

// KillsInVain finds none, because Storm evicts only if the topology can then be scheduled.
func (*subject) KillsInVain() *diagnosis.InVain { return nil }

func (s *subject) Account() *diagnosis.Account {
	t := s.topology()
	if t == nil || t.Scheduled() {
		return nil
	}
	return s.AccountOf(t.Reason())
}

func (s *subject) AccountOf(reason report.Reason) *diagnosis.Account {
	e := &explainer{Account: diagnosis.Account{Reason: reason}, state: s.state, topology: s.topology()}
	e.explain()
	return &e.Account
}

func (s *subject) Plugins() []string {
	t := s.topology()
	if t == nil {
		return nil
	}
	return s.hooks.Describe(t)
}
