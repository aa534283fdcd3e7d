package strategy

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
)

// roundRobin follows RoundRobinResourceAwareStrategy.scheduleExecutorsOnNodes. Each executor
// starts at the node after the last one used. The search never backtracks, and it goes
// back to the first node only between two executors.
func (s *search) roundRobin() (succeeded bool) {
	nodes := s.isolatedNodes()
	for next := 0; !s.overLimit(); s.index++ {
		if !s.isBoundAcker(s.index) {
			if s.restartsNodeOrder() || next == len(nodes) {
				next = 0
			}
			rest := nodes[next:]
			used := slices.IndexFunc(rest, func(n *cluster.Node) bool { return s.placeOn(n, new(int)) })
			if used < 0 {
				s.recordFailure(rest)
				s.recordIsolation(nodes)
				return s.atLastExecutor()
			}
			next += used + 1
		}
		if s.atLastExecutor() {
			return true
		}
	}
	return false
}

// isolatedNodes lists the best nodes that no other topology uses, up to
// topology.isolate.machines (RoundRobinResourceAwareStrategy.getTruncatedNodeList).
func (s *search) isolatedNodes() (nodes []*cluster.Node) {
	s.nodeSorter.sort(nil)
	for n := range s.nodeSorter.all {
		if len(nodes) < s.topology.MaxNodes && !n.RunsOtherThan(s.topology) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}
