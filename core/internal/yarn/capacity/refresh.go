package capacity

import (
	"fmt"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/hierarchy"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/preemption"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// RefreshError holds the faults for which a refresh is refused.
type RefreshError struct{ Faults []report.Finding }

func (e *RefreshError) Error() string {
	first := e.Faults[0]
	text := first.Message
	if first.File != "" {
		text += fmt.Sprintf(" (%s:%d)", first.File, first.Line)
	}
	if others := len(e.Faults) - 1; others > 0 {
		text += fmt.Sprintf(", and %d more", others)
	}
	return text
}

// Refresh implements sim.Scheduler. Its error is a *RefreshError.
func (s *Scheduler) Refresh(change *scenario.Refresh) error {
	var findings finding.List
	p := s.tree.Overlay(change.Config, &findings)
	next, monitor := s.tree.Refreshed(p, load{s}), preemption.ReadOptions(p)
	if findings.Failed() {
		// YARN backs out by refreshing to the old configuration, which reorders siblings as any refresh does.
		if hierarchy.ReachesQueues(p) {
			if same := s.tree.Refreshed(s.tree.Overlay(nil, &finding.List{}), load{s}); same != nil {
				s.switchTo(same)
			}
		}
		refusal := &RefreshError{}
		for _, f := range findings.All() {
			if f.Severity == report.Error {
				refusal.Faults = append(refusal.Faults, f)
			}
		}
		return refusal
	}
	s.tree.WarnOfRestart(p)
	next.Review(p)
	for _, f := range findings.All() {
		s.sim.Findings.Warnf(scenario.Source{File: f.File, Line: f.Line}, f.Code, "%s", f.Message)
	}
	s.switchTo(next)
	s.setPreemption(monitor)
	s.setAutoQueueMonitors()
	s.unparkAll()
	return nil
}

func (s *Scheduler) switchTo(tree *hierarchy.Tree) {
	// Each leaf gets a new ordering policy, which does not know whose places were out of date.
	s.root.walk(func(q *queue) {
		for _, a := range q.resized {
			a.isResized = false
		}
		q.resized = nil
	})
	s.tree = tree
	s.mirrorTree()
	s.applyQuotas(s.root, s.sim.Cluster)
}

// strand deals with a queue that a refresh has removed, which YARN allows even
// with apps in it if the same refresh stops it. They keep their containers, and
// get no more. It reports whether there are any.
func (s *Scheduler) strand(gone *queue) (hasApps bool) {
	gone.walk(func(q *queue) { hasApps = hasApps || q.appCount() > 0 })
	// The books also cover queues below that were stranded earlier.
	for i := range gone.books.Books {
		book := &gone.books.Books[i]
		hasApps = hasApps || !book.Used.IsZero() || !book.Pending.IsZero()
	}
	if !hasApps {
		return false
	}
	gone.walk(func(q *queue) {
		for partition := range q.conf.Quotas {
			q.conf.Quotas[partition].Min, q.conf.Quotas[partition].Max = resource.Vector{}, resource.Vector{}
		}
		s.publishQuotas(q)
	})
	return true
}
