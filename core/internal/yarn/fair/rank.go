package fair

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/allocation"
)

// rank is a queue's or an app's place among its siblings: the first key that
// differs decides, and the lower goes first. A NaN ties with anything.
type rank struct {
	keys  [1 + resource.MaxTypes]float64
	count int
	// byPlugin comes before the keys. It is use over the share that a plugin gave, and zero without one.
	byPlugin float64
}

func (r *rank) compare(other *rank) int {
	if r.byPlugin != other.byPlugin {
		return cmp.Compare(r.byPlugin, other.byPlugin)
	}
	for i := range r.count {
		if r.keys[i] < other.keys[i] {
			return -1
		} else if r.keys[i] > other.keys[i] {
			return 1
		}
	}
	return 0
}

func (r *rank) hasNaN() bool { return slices.ContainsFunc(r.keys[:r.count], math.IsNaN) }

// standing is what a rank is made from.
type standing struct {
	used, minimum, demand *resource.Vector
	weight                float32
}

func (s *Scheduler) setRank(r *rank, policy allocation.Policy, of standing) {
	switch policy {
	case allocation.Fair:
		r.byMemory(of)
	case allocation.DRF:
		r.byDominantResource(of, s.sim.Cluster[:s.types])
	case allocation.FIFO:
		r.count = 0
	}
}

// byMemory puts first whoever is furthest below a minimum, then whoever has the
// least for their weight, then those with no weight, and last those with no demand.
func (r *rank) byMemory(of standing) {
	const needy, content, idle = 0, 1, 2
	used, demand := of.used[resource.Memory], of.demand[resource.Memory]
	class, need, weightless, perWeight := float64(content), 0.0, -1.0, float64(used)
	if owed := min(of.minimum[resource.Memory], demand); demand == 0 {
		class = idle
	} else if used < owed {
		class, need = needy, float64(used)/float64(owed)
	}
	if of.weight > 0 {
		perWeight /= float64(of.weight)
	} else {
		weightless = -float64(of.weight)
	}
	r.count, r.keys[0], r.keys[1], r.keys[2], r.keys[3] = 4, class, need, weightless, perWeight
}

// byDominantResource takes the resources in order of how much of the cluster's is
// used. Whoever is below their minimum in the first goes ahead, whatever their demand.
func (r *rank) byDominantResource(of standing, cluster []int64) {
	// YARN divides in float64 for two resources, and in float32 for more.
	divide := func(a, b float64) float64 {
		if len(cluster) > 2 {
			return float64(float32(a) / float32(b))
		}
		return a / b
	}
	var shares [resource.MaxTypes]float64
	order, dominant := [resource.MaxTypes]int{0, 1, 2, 3, 4, 5, 6, 7}, 0
	for i, total := range cluster {
		if shares[i] = divide(float64(of.used[i]), float64(total)); shares[i] > shares[dominant] {
			dominant = i
		}
	}
	if len(cluster) == 2 {
		order[0], order[1] = dominant, 1-dominant
	} else {
		java.SortFew(order[:len(cluster)], func(a, b int) int { return java.Int(math.Floor(shares[b] - shares[a])) })
	}
	needy := of.used[dominant] < of.minimum[dominant]
	r.count, r.keys[0] = 1+len(cluster), 1
	for place, i := range order[:len(cluster)] {
		if needy {
			r.keys[0], r.keys[1+place] = 0, divide(float64(of.used[i]), float64(of.minimum[i]))
		} else {
			r.keys[1+place] = divide(shares[i], float64(of.weight))
		}
	}
}

func compareQueues(a, b *queue) int {
	if order := a.rank.compare(&b.rank); order != 0 {
		return order
	}
	return cmp.Compare(a.path, b.path)
}

func compareApps(a, b *app) int {
	if order := a.rank.compare(&b.rank); order != 0 {
		return order
	} else if a.AttemptMs != b.AttemptMs {
		return cmp.Compare(a.AttemptMs, b.AttemptMs)
	}
	return cmp.Compare(a.name, b.name)
}

// rerank follows a change to a queue's usage, demand or settings.
func (s *Scheduler) rerank(q *queue) {
	parent := q.parent
	if parent == nil {
		return
	}
	if q.rank.hasNaN() {
		parent.tangled--
	}
	s.setRank(&q.rank, parent.policy, standing{&q.used, &q.conf.Min, &q.demand, q.conf.Weight})
	q.rank.byPlugin = s.sim.Fullness(q.books, 0)
	if q.rank.hasNaN() {
		parent.tangled++
	}
	parent.shuffled = true
}

// inOrder lists a parent's children as an offer visits them. It may leave out those that ask for nothing.
func (q *queue) inOrder() []*queue {
	if q.tangled > 0 && len(q.contenders) > 1 {
		return java.TreeOrder(q.children, compareQueues)
	}
	// Seldom is more than one out of place, which suits an insertion sort.
	for i := 1; q.shuffled && i < len(q.contenders); i++ {
		for j := i; j > 0 && compareQueues(q.contenders[j], q.contenders[j-1]) < 0; j-- {
			q.contenders[j], q.contenders[j-1] = q.contenders[j-1], q.contenders[j]
		}
	}
	q.shuffled = false
	return q.contenders
}

// line is the list in which the app stands while it asks.
func (a *app) line() *[]*app {
	if a.hasAM {
		return &a.leaf.asking
	}
	return &a.leaf.starting
}

// relist follows a change to an app's usage, demand or asks, or to its being runnable.
func (s *Scheduler) relist(a *app) {
	wanted := a.runnable && len(a.Asks) > 0
	if !wanted && !a.listed {
		return
	}
	leaf, line := a.leaf, a.line()
	wasAsking := leaf.isAsking()
	if a.listed {
		*line = remove(*line, a)
	}
	if a.listed = wanted; wanted {
		if !a.hasAM && len(*line) == 0 {
			leaf.smallestAM = *a.AM.Size
		} else if !a.hasAM {
			leaf.smallestAM = resource.Min(leaf.smallestAM, *a.AM.Size)
		}
		s.rankApp(a)
		i, _ := slices.BinarySearchFunc(*line, a, compareApps)
		*line = slices.Insert(*line, i, a)
	}
	for q := leaf; q.parent != nil && q.isAsking() != wasAsking; q = q.parent {
		parent := q.parent
		if wasAsking = parent.isAsking(); q.isAsking() {
			parent.contenders, parent.shuffled = append(parent.contenders, q), true
		} else {
			parent.contenders = remove(parent.contenders, q)
		}
	}
}

func (s *Scheduler) rankApp(a *app) {
	s.setRank(&a.rank, a.leaf.policy, standing{&a.Used, &resource.Vector{}, &a.demand, a.weight})
}

// reorderApps follows a change to the cluster's size or to a leaf's policy.
func (s *Scheduler) reorderApps(leaf *queue) {
	for _, line := range [][]*app{leaf.starting, leaf.asking} {
		for _, a := range line {
			s.rankApp(a)
		}
		slices.SortStableFunc(line, compareApps)
	}
}

// merged visits two lines in order. It leaves out an app whose usage equals its demand
// at the last update, even if it has asked for more since, as YARN does.
func merged(first, second []*app) iter.Seq[*app] {
	return func(yield func(*app) bool) {
		for len(first)+len(second) > 0 {
			if len(first) == 0 || len(second) > 0 && compareApps(second[0], first[0]) < 0 {
				first, second = second, first
			}
			if a := first[0]; a.demand != a.Used && !yield(a) {
				return
			}
			first = first[1:]
		}
	}
}
