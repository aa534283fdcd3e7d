// Package strategy places the executors of one topology, as Storm's
// BaseResourceAwareStrategy and its subclasses do. Schedule is the entry point.
// It sorts the executors, sorts the nodes, and searches for a slot for each executor.
package strategy

import (
	"fmt"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
	"github.com/fairground-sim/fairground/core/internal/storm/hooks"
	"github.com/fairground-sim/fairground/core/internal/storm/status"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Env is what a strategy works on.
type Env struct {
	Cluster    *cluster.State
	Topography *Topography
	Hooks      *hooks.Hooks
	Findings   *finding.List
}

// Result is the end of one attempt (SchedulingResult).
type Result struct {
	Outcome Outcome
	Status  status.Status
	// Workers are those that the attempt has put on nodes. After a failure, the caller must free them.
	Workers []*cluster.Worker
}

// Outcome is Storm's SchedulingStatus.
type Outcome int

// The outcomes. Only NotEnoughResources leads to eviction.
const (
	Success Outcome = iota
	NotEnoughResources
	OtherFailure
)

// Schedule tries to place a topology's unplaced executors (BaseResourceAwareStrategy.schedule).
func Schedule(env Env, t *cluster.Topology) Result {
	failure := checkFeasibility(env, t)
	if failure != nil {
		return *failure
	}
	s := newSearch(env, t)
	if env.Hooks.Placement != nil {
		return s.scheduleByPlugin()
	}
	var succeeded bool
	if t.Strategy.RoundRobin {
		succeeded = s.roundRobin()
	} else {
		succeeded = s.depthFirst()
	}
	if !succeeded && s.outOfTime() {
		env.Findings.Warnf(scenario.Source{}, "search-timeout",
			"a search for %q was stopped because Storm would run out of time; a real cluster may stop it at another point", t.Name)
	}
	return s.result(succeeded)
}

// result follows SchedulingSearcherState.createSchedulingResult.
func (s *search) result(succeeded bool) Result {
	t := s.topology
	result := Result{Workers: s.finish()}
	if !succeeded || cluster.CountExecutors(result.Workers) < t.Unplaced() {
		result.Status = s.explain(succeeded)
	}
	counts := fmt.Sprintf("%d states traversed, backtracked %d times", s.states, s.backtracks)
	switch {
	case s.threw:
		result.Outcome, result.Status.Text = OtherFailure, status.InternalError
	case succeeded:
		result.Status.Text = fmt.Sprintf("Running - Fully Scheduled by %s (%s)", t.Strategy.Name, counts)
	default:
		result.Outcome = NotEnoughResources
		result.Status.Text = fmt.Sprintf("Cannot schedule by %s (%s, %d of %d executors scheduled)",
			t.Strategy.Name, counts, s.index, len(s.order))
	}
	return result
}
