package fair

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// pass is one round of continuous scheduling, which offers nodes between their beats, those with most free memory
// first. YARN sorts them into a set, and so offers only the first in its table of those with equally much.
func (s *Scheduler) pass() (waitsOnTime bool) {
	least := &s.settings.MinAllocation
	var nodes []*cluster.Node
	for _, node := range s.cluster.inHashOrder() {
		if node.Free[resource.Memory] < least[resource.Memory] {
			continue
		}
		i, isTied := slices.BinarySearchFunc(nodes, node, func(a, b *cluster.Node) int { return cmp.Compare(b.Free[resource.Memory], a.Free[resource.Memory]) })
		if !isTied {
			nodes = slices.Insert(nodes, i, node)
		}
	}
	for _, node := range nodes {
		if s.fits(least, &node.Free) && s.Beat(node).WaitS > 0 {
			// An ask waits for a nearer node or for a plugin's retry, which any beat or pass may end.
			s.sim.Hints.OfferAgain()
			waitsOnTime = true
		}
	}
	return waitsOnTime
}

// wakePasses has the next pass run, if there are any.
func (s *Scheduler) wakePasses() {
	if s.options.passIntervalMs > 0 {
		s.sim.Timers.Every(passTask, s.options.passIntervalMs)
	}
}
