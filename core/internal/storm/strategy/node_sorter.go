package strategy

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
	"github.com/fairground-sim/fairground/core/internal/storm/config"
	"github.com/fairground-sim/fairground/core/internal/storm/resources"
)

// nodeSorter gives the order in which a search tries the nodes (NodeSorterHostProximity). The
// favored nodes come first and the unfavored last. The others go by rack, host and supervisor.
type nodeSorter struct {
	*Topography
	state              *cluster.State
	sortType           config.NodeSortType
	favored, unfavored []*cluster.Node
	// listed is indexed by node, and marks the favored and the unfavored.
	listed []bool
	// request is that of the executor for which the nodes were sorted. It may be nil.
	request *resources.Request
	// changes are the executors that were placed or taken back since the latest sort.
	changes []change
}

type change struct {
	node           *cluster.Node
	addedExecutors int
}

func newNodeSorter(env Env, t *cluster.Topology) *nodeSorter {
	s := &nodeSorter{
		Topography: env.Topography,
		state:      env.Cluster,
		sortType:   t.Strategy.NodeSort,
		listed:     make([]bool, len(env.Cluster.Nodes)),
	}
	for _, g := range s.groups {
		g.stale, g.executors = true, 0
	}
	for _, w := range t.Workers {
		s.nodeChanged(w.Node, len(w.Executors))
	}
	s.favored = s.listNodesOn(t.FavoredHosts)
	s.unfavored = slices.DeleteFunc(s.listNodesOn(t.UnfavoredHosts), func(n *cluster.Node) bool {
		return slices.Contains(s.favored, n)
	})
	s.state.Spend(len(s.groups))
	return s
}

// listNodesOn returns the usable nodes on some hosts, and marks them as listed.
func (s *nodeSorter) listNodesOn(hosts []string) (nodes []*cluster.Node) {
	for _, name := range hosts {
		host := s.hosts[name]
		if host != nil {
			nodes = append(nodes, host.nodes...)
		}
	}
	for _, n := range nodes {
		s.listed[n.Index] = true
	}
	return nodes
}

// nodeChanged must follow each change to a node.
func (s *nodeSorter) nodeChanged(n *cluster.Node, addedExecutors int) {
	s.changes = append(s.changes, change{n, addedExecutors})
	for g := s.leaves[n.Index]; g != nil; g = g.parent {
		g.stale = true
	}
}

// sort follows NodeSorterHostProximity.sortAllNodes, which sorts only the racks at once.
// The hosts of a rack are sorted when the search first comes to it (LazyNodeSorting).
// That uses their free resources at that time, but their counts of executors from now.
func (s *nodeSorter) sort(request *resources.Request) {
	for _, c := range s.changes {
		for g := s.leaves[c.node.Index]; g != nil; g = g.parent {
			g.executors += c.addedExecutors
		}
	}
	s.changes, s.request = s.changes[:0], request
	s.sorts++
	s.sortMembers(s.root)
}

// all yields the nodes in order.
func (s *nodeSorter) all(yield func(*cluster.Node) bool) {
	for _, n := range s.favored {
		if !yield(n) {
			return
		}
	}
	if !s.walk(s.root, yield) {
		return
	}
	for _, n := range s.unfavored {
		if !yield(n) {
			return
		}
	}
}

// walk yields a group's nodes that are not listed, and reports whether the caller wants more.
func (s *nodeSorter) walk(g *group, yield func(*cluster.Node) bool) bool {
	if len(g.nodes) == 1 {
		return s.listed[g.nodes[0].Index] || yield(g.nodes[0])
	}
	if g.sortedAt != s.sorts {
		s.sortMembers(g)
	}
	for _, m := range g.sorted {
		if !s.walk(m, yield) {
			return false
		}
	}
	return true
}

// sortMembers follows NodeSorterHostProximity.sortObjectResources.
func (s *nodeSorter) sortMembers(g *group) {
	g.sortedAt = s.sorts
	if len(g.members) < 2 {
		return
	}
	kinds := s.state.Kinds()
	var total resources.Vector
	for _, m := range g.members {
		if m.stale {
			m.free, m.stale = resources.Vector{}, false
			for _, n := range m.nodes {
				addInto(m.free[:kinds], &n.Free)
			}
			s.state.Spend(len(m.nodes))
		}
		addInto(total[:kinds], &m.free)
	}
	for _, m := range g.members {
		s.computeShares(m, total[:kinds])
	}
	slices.SortFunc(g.sorted, s.compare)
	s.state.Spend(len(g.members) * cluster.EffortPerSortedItem)
}

// addInto is Vector.Add for only the kinds of resource that are in use, which is faster.
func addInto(total []float64, amounts *resources.Vector) {
	for kind := range total {
		total[kind] += amounts[kind]
	}
}

// computeShares follows NormalizedResources.calculateAveragePercentageUsedBy and calculateMinPercentageUsedBy.
func (s *nodeSorter) computeShares(g *group, total []float64) {
	sum, least, kinds := 0.0, 1.0, 0.0
	for kind, all := range total {
		if all == 0 {
			continue
		}
		share := g.free[kind] / all
		if s.isUnwantedGeneric(kind) {
			share = -share
		}
		sum += share
		kinds++
		if share < least {
			least = share
		}
	}
	g.meanShare, g.leastShare = 100, float64(least*100)
	if kinds > 0 {
		g.meanShare = float64(sum*100) / kinds
	}
}

// isUnwantedGeneric reports whether a resource counts against the groups that have it. This saves
// a generic resource for the executors that need it (NormalizedResources.updateForRareResourceAffinity).
func (s *nodeSorter) isUnwantedGeneric(kind int) bool {
	return kind >= resources.FirstGeneric && s.request != nil && s.sortType != config.SortDefaultRAS &&
		s.request.Generic[kind-resources.FirstGeneric] == 0
}

// compare prefers the group that has more of the topology's executors, then the larger shares, and then the first name.
func (s *nodeSorter) compare(a, b *group) int {
	switch {
	case a.executors != b.executors:
		return b.executors - a.executors
	case s.sortType == config.SortDefaultRAS && a.leastShare != b.leastShare:
		return java.Compare(b.leastShare, a.leastShare)
	case a.meanShare != b.meanShare:
		return java.Compare(b.meanShare, a.meanShare)
	case s.sortType == config.SortCommon && a.leastShare != b.leastShare:
		return java.Compare(b.leastShare, a.leastShare)
	}
	return a.nameOrder - b.nameOrder
}
