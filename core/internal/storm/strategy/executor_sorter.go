package strategy

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
	"github.com/fairground-sim/fairground/core/internal/storm/config"
)

// executorSorter builds the order in which a search places executors (IExecSorter).
type executorSorter struct {
	*config.TopologyDetails
	order []config.ExecutorID
	// unsorted is indexed by component, and holds the executors that are not yet in the order.
	unsorted [][]config.ExecutorID
}

// sortExecutors orders a topology's unplaced executors. The ackers come last,
// from firstAcker on (BaseResourceAwareStrategy.isolateAckersToEnd).
func sortExecutors(t *cluster.Topology) (order []config.ExecutorID, firstAcker int) {
	s := executorSorter{TopologyDetails: t.TopologyDetails, unsorted: make([][]config.ExecutorID, len(t.Components))}
	for id, e := range t.Executors {
		s.unsorted[e.Component.Index] = append(s.unsorted[e.Component.Index], config.ExecutorID(id))
	}
	placed := t.PlacedIn(t.Workers)
	isPlaced := func(id config.ExecutorID) bool { return placed[id] }
	for _, c := range t.Components {
		if c == t.Acker || t.Strategy.ConstraintSolver {
			// Storm takes these from a HashSet.
			s.unsorted[c.Index] = java.MapOrder(s.unsorted[c.Index], java.DefaultCapacity, t.ExecutorHash)
		}
		s.unsorted[c.Index] = slices.DeleteFunc(s.unsorted[c.Index], isPlaced)
	}
	switch {
	case t.Strategy.ConstraintSolver:
		s.byConstraintSeverity()
	case t.OrderByProximity:
		s.byProximity()
		s.addSystemExecutors(isPlaced)
	default:
		s.byConnectionCount()
		s.addSystemExecutors(isPlaced)
	}
	return append(s.order, s.unsorted[t.Acker.Index]...), len(s.order)
}

// addSystemExecutors adds the event loggers and metrics consumers, in the order of Storm's set of unplaced executors.
func (s *executorSorter) addSystemExecutors(isPlaced func(config.ExecutorID) bool) {
	ids := make([]config.ExecutorID, len(s.Executors))
	for i := range ids {
		ids[i] = config.ExecutorID(i)
	}
	ids = slices.DeleteFunc(java.MapOrder(ids, java.CopyCapacity(len(ids)), s.ExecutorHash), isPlaced)
	for _, id := range java.MapOrder(ids, java.CopyCapacity(len(ids)), s.ExecutorHash) {
		c := s.ComponentOf(id)
		if c.System && c != s.Acker {
			s.order = append(s.order, id)
		}
	}
}

func (s *executorSorter) remaining(c *config.Component) int { return len(s.unsorted[c.Index]) }

// take adds a component's next executor to the order, and reports whether it had one.
func (s *executorSorter) take(c *config.Component) bool {
	unsorted := s.unsorted[c.Index]
	if len(unsorted) == 0 {
		return false
	}
	s.order = append(s.order, unsorted[0])
	s.unsorted[c.Index] = unsorted[1:]
	return true
}

func compareNames(a, b *config.Component) int { return java.CompareUTF16(a.Name, b.Name) }

// byConnectionCount follows ExecSorterByConnectionCount. It starts with the component that has the
// most connections between executors, and takes executors from it and from its neighbours in rotation.
func (s *executorSorter) byConnectionCount() {
	// Storm counts in 32 bits, which can overflow.
	between := func(a, b *config.Component) int32 { return int32(a.Executors * b.Executors) }
	neighbours := make([][]*config.Component, len(s.UserComponents))
	connections := make([]int32, len(s.UserComponents))
	for _, c := range s.UserComponents {
		near := slices.Concat(c.Parents, c.Children)
		slices.SortFunc(near, func(a, b *config.Component) int {
			return cmp.Or(cmp.Compare(between(a, c), between(b, c)), compareNames(a, b))
		})
		neighbours[c.Index] = slices.Compact(near)
		for _, other := range neighbours[c.Index] {
			connections[c.Index] += between(other, c)
		}
	}
	mostConnectedFirst := slices.SortedFunc(slices.Values(s.UserComponents), func(a, b *config.Component) int {
		return cmp.Or(cmp.Compare(connections[b.Index], connections[a.Index]), compareNames(a, b))
	})
	for _, c := range mostConnectedFirst {
		rotation := slices.Insert(neighbours[c.Index], 0, c)
		for len(rotation) > 0 {
			rotation = slices.DeleteFunc(rotation, func(member *config.Component) bool { return !s.take(member) })
		}
	}
}

// byProximity follows ExecSorterByProximity, in which each executor is followed by those downstream of it.
func (s *executorSorter) byProximity() {
	children := make([][]*config.Component, len(s.UserComponents))
	for _, c := range s.UserComponents {
		children[c.Index] = sortedChildren(c)
	}
	for _, c := range s.topologicalOrder() {
		for s.remaining(c) > 0 {
			s.takeWithDownstream(c, children)
		}
	}
}

// sortedChildren follows ExecSorterByProximity.getSortedChildren. Its comparator puts
// each child without a shuffle grouping before all the children that it has already seen.
func sortedChildren(c *config.Component) []*config.Component {
	var others, shuffled []*config.Component
	for _, child := range slices.Backward(c.Children) {
		if slices.Contains(child.ShuffledFrom, c) {
			shuffled = append(shuffled, child)
		} else {
			others = append(others, child)
		}
	}
	slices.SortFunc(shuffled, compareNames)
	return slices.Concat(others, shuffled)
}

// takeWithDownstream follows ExecSorterByProximity.takeExecutors.
func (s *executorSorter) takeWithDownstream(c *config.Component, children [][]*config.Component) {
	remaining := s.remaining(c)
	if !s.take(c) {
		return
	}
	for _, child := range children[c.Index] {
		count := 1
		if slices.Contains(child.ShuffledFrom, c) {
			count = max(1, s.remaining(child)/remaining)
		}
		for range count {
			s.takeWithDownstream(child, children)
		}
	}
}

// topologicalOrder follows ExecSorterByProximity.topologicalSortComponents. Components in or below a cycle come last.
func (s *executorSorter) topologicalOrder() (sorted []*config.Component) {
	rest := slices.Clone(s.UserComponents)
	sortedParents := make([]int, len(s.UserComponents))
	for {
		i := slices.IndexFunc(rest, func(c *config.Component) bool { return sortedParents[c.Index] == len(c.Parents) })
		if i < 0 {
			return append(sorted, rest...)
		}
		for _, child := range rest[i].Children {
			sortedParents[child.Index]++
		}
		sorted = append(sorted, rest[i])
		rest = slices.Delete(rest, i, i+1)
	}
}

// byConstraintSeverity follows ExecSorterByConstraintSeverity, which starts with the most constrained component.
func (s *executorSorter) byConstraintSeverity() {
	components := slices.DeleteFunc(slices.Clone(s.Components), func(c *config.Component) bool { return c.Executors == 0 })
	severity := func(c *config.Component) int {
		if c.MaxPerNode == 0 {
			return len(c.Incompatible)
		}
		return len(c.Incompatible) + len(components)/c.MaxPerNode
	}
	slices.SortFunc(components, func(a, b *config.Component) int {
		return cmp.Or(cmp.Compare(severity(b), severity(a)), compareNames(b, a))
	})
	for _, c := range components {
		if c != s.Acker {
			s.order = append(s.order, s.unsorted[c.Index]...)
		}
	}
}
