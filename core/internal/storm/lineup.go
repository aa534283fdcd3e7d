package storm

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
)

// line is the executors that wait for a worker, in the order in which a search takes them.
type line struct {
	*graph
	order []executorID
	// waiting holds the executors of each component that are not yet in order.
	waiting [][]executorID
}

// lineUp orders the executors that are not placed. The ackers come last, from firstAcker on.
func (g *graph) lineUp(placed []bool) (order []executorID, firstAcker int) {
	l := line{graph: g, waiting: make([][]executorID, len(g.components))}
	all := make([]executorID, len(g.executors))
	for i, e := range g.executors {
		all[i], l.waiting[e.component.index] = executorID(i), append(l.waiting[e.component.index], executorID(i))
	}
	isPlaced := func(id executorID) bool { return placed[id] }
	for _, c := range g.components {
		if c == g.acker || g.strategy.constrained {
			l.waiting[c.index] = java.MapOrder(l.waiting[c.index], java.DefaultCapacity, g.hash)
		}
		l.waiting[c.index] = slices.DeleteFunc(l.waiting[c.index], isPlaced)
	}
	if g.strategy.constrained {
		l.bySeverity()
	} else {
		if g.byProximity {
			l.byProximity()
		} else {
			l.byConnections()
		}
		rest := slices.DeleteFunc(java.MapOrder(all, java.CopyCapacity(len(all)), g.hash), isPlaced)
		for _, id := range java.MapOrder(rest, java.CopyCapacity(len(rest)), g.hash) {
			if c := g.componentOf(id); c.system && c != g.acker {
				l.order = append(l.order, id)
			}
		}
	}
	return append(l.order, l.waiting[g.acker.index]...), len(l.order)
}

func (l *line) left(c *component) int { return len(l.waiting[c.index]) }

// take lines up a component's next executor, if it has one.
func (l *line) take(c *component) bool {
	waiting := l.waiting[c.index]
	if len(waiting) > 0 {
		l.order, l.waiting[c.index] = append(l.order, waiting[0]), waiting[1:]
	}
	return len(waiting) > 0
}

// byConnections starts with the component that has the most links between
// executors, and interleaves each component with its neighbours.
func (l *line) byConnections() {
	neighbours, links := make([][]*component, len(l.declared)), make([]int32, len(l.declared))
	for _, c := range l.declared {
		near := slices.Concat(c.parents, c.children)
		slices.SortFunc(near, func(a, b *component) int {
			return cmp.Or(cmp.Compare(int32(a.executors*c.executors), int32(b.executors*c.executors)), java.CompareUTF16(a.name, b.name))
		})
		neighbours[c.index] = slices.Compact(near)
		for _, other := range neighbours[c.index] {
			links[c.index] += int32(other.executors * c.executors)
		}
	}
	for _, c := range slices.SortedFunc(slices.Values(l.declared), func(a, b *component) int {
		return cmp.Or(cmp.Compare(links[b.index], links[a.index]), java.CompareUTF16(a.name, b.name))
	}) {
		for circle := slices.Insert(neighbours[c.index], 0, c); len(circle) > 0; {
			circle = slices.DeleteFunc(circle, func(member *component) bool { return !l.take(member) })
		}
	}
}

// byProximity follows each executor with those downstream of it.
func (l *line) byProximity() {
	children := make([][]*component, len(l.declared))
	for _, c := range l.declared {
		// Storm's comparator puts each child that is not shuffled before all that it has seen.
		var others, shuffled []*component
		for _, child := range slices.Backward(c.children) {
			if slices.Contains(child.shuffled, c) {
				shuffled = append(shuffled, child)
			} else {
				others = append(others, child)
			}
		}
		slices.SortFunc(shuffled, func(a, b *component) int { return java.CompareUTF16(a.name, b.name) })
		children[c.index] = slices.Concat(others, shuffled)
	}
	for _, c := range l.upstreamFirst() {
		for l.left(c) > 0 {
			l.takeDownstream(c, children)
		}
	}
}

func (l *line) takeDownstream(c *component, children [][]*component) {
	left := l.left(c)
	if !l.take(c) {
		return
	}
	for _, child := range children[c.index] {
		turns := 1
		if slices.Contains(child.shuffled, c) {
			turns = max(1, l.left(child)/left)
		}
		for range turns {
			l.takeDownstream(child, children)
		}
	}
}

// upstreamFirst sorts the components topologically. Those in or below a cycle come last.
func (l *line) upstreamFirst() (sorted []*component) {
	rest, parentsDone := slices.Clone(l.declared), make([]int, len(l.declared))
	for {
		i := slices.IndexFunc(rest, func(c *component) bool { return parentsDone[c.index] == len(c.parents) })
		if i < 0 {
			return append(sorted, rest...)
		}
		for _, child := range rest[i].children {
			parentsDone[child.index]++
		}
		sorted = append(sorted, rest[i])
		rest = slices.Delete(rest, i, i+1)
	}
}

// bySeverity starts with the component that is hardest to place.
func (l *line) bySeverity() {
	staffed := slices.DeleteFunc(slices.Clone(l.components), func(c *component) bool { return c.executors == 0 })
	severity := func(c *component) int {
		if c.maxPerNode == 0 {
			return len(c.incompatible)
		}
		return len(c.incompatible) + len(staffed)/c.maxPerNode
	}
	slices.SortFunc(staffed, func(a, b *component) int {
		return cmp.Or(cmp.Compare(severity(b), severity(a)), java.CompareUTF16(b.name, a.name))
	})
	for _, c := range staffed {
		if c != l.acker {
			l.order = append(l.order, l.waiting[c.index]...)
		}
	}
}
