package storm

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/experiment/metric"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Advise warns of the components that Nimbus accepts, and that no worker or node could ever hold.
func (r *Run) Advise() {
	reviewed := map[*graph]bool{}
	for _, s := range r.plan.submissions {
		if reviewed[s.graph] || s.refusal != nil {
			continue
		}
		reviewed[s.graph] = true
		entry := r.plan.entryOf(s.name)
		for _, c := range s.components {
			at := entry.Source
			if !c.system && c.index < len(entry.Components) {
				at = entry.Components[c.index].Source
			}
			if c.executors > 0 {
				r.reviewSize(s, c, at)
			}
		}
	}
}

func (r *Run) reviewSize(s *submission, c *component, at scenario.Source) {
	need := s.alone(c)
	holds := func(n *supervisor) bool {
		for i, amount := range need.room() {
			if amount > n.capacity[i] {
				return false
			}
		}
		return true
	}
	if need.onHeap > s.maxHeap {
		r.findings.Warnf(at, "over-heap", "%s of %q needs %s of heap, and %s is %s, so the topology is never scheduled",
			c.name, s.name, megabytes(need.onHeap), maxHeapKey, megabytes(s.maxHeap))
	} else if nodes := r.plan.supervisors; len(nodes) > 0 && !slices.ContainsFunc(nodes, holds) {
		r.findings.Warnf(at, "over-node", "no node is large enough for one executor of %s, even when empty, so %q is never scheduled", c.name, s.name)
	}
}

// alone is what one of a component's executors takes on a node that holds nothing else.
func (g *graph) alone(c *component) load {
	need := c.load
	need.size = g.withRegions(need.size, c.regions)
	need.offHeap += g.perNode(c.regions)
	return need
}

// entryOf finds the scenario's last entry that gives a topology that name.
func (p *Plan) entryOf(name string) *scenario.Topology {
	for i, t := range slices.Backward(p.scenario.Topologies) {
		if t.Count == nil && t.Name == name || t.Count != nil && metric.IsCopy(name, t.Name) {
			return &p.scenario.Topologies[i]
		}
	}
	return nil
}
