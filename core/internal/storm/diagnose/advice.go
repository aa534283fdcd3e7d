package diagnose

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/storm/config"
	"github.com/fairground-sim/fairground/core/internal/storm/nimbus"
	"github.com/fairground-sim/fairground/core/internal/storm/resources"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Advise warns, before a run, of the components that Nimbus accepts but that no worker or node could ever hold.
func Advise(run *nimbus.Run) {
	setup := run.Cluster.Setup
	checked := map[*config.TopologyDetails]bool{}
	for _, s := range setup.Submissions {
		if checked[s.TopologyDetails] || s.Rejection != nil {
			continue
		}
		checked[s.TopologyDetails] = true
		entry := setup.Entries[s.Name]
		for _, c := range s.Components {
			at := entry.Source
			if !c.System && c.Index < len(entry.Components) {
				at = entry.Components[c.Index].Source
			}
			if c.Executors > 0 {
				warnIfTooLarge(run, s, c, at)
			}
		}
	}
}

func warnIfTooLarge(run *nimbus.Run, s *config.Submission, c *config.Component, at scenario.Source) {
	request, supervisors := s.RequestOnEmptyNode(c), run.Cluster.Setup.Supervisors
	isLargeEnough := func(n *config.Supervisor) bool {
		for kind, amount := range request.Vector() {
			if amount > n.Capacity[kind] {
				return false
			}
		}
		return true
	}
	switch {
	case request.OnHeap > s.MaxHeap:
		run.Findings.Warnf(at, "over-heap", "%s of %q needs %s of heap, and %s is %s, so the topology is never scheduled",
			c.Name, s.Name, resources.Megabytes(request.OnHeap), config.MaxHeapKey, resources.Megabytes(s.MaxHeap))
	case len(supervisors) > 0 && !slices.ContainsFunc(supervisors, isLargeEnough):
		run.Findings.Warnf(at, "over-node",
			"no node is large enough for one executor of %s, even when empty, so %q is never scheduled", c.Name, s.Name)
	}
}
