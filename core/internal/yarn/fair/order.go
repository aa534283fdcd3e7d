package fair

import (
	"iter"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
)

// rerank follows a change to a queue's usage, demand or settings.
func (s *Scheduler) rerank(q *queue) {
	parent := q.parent
	if parent == nil {
		return
	}
	if q.rank.hasNaN {
		parent.tangled--
	}
	s.setRank(&q.rank, parent.policy, standing{&q.used, &q.conf.Min, &q.demand, q.conf.Weight})
	q.rank.byPlugin = s.sim.Hooks.Fullness(q.books, 0)
	if q.rank.hasNaN {
		parent.tangled++
	}
	if q.isAsking() {
		parent.place(q)
	}
}

// place keeps the contenders in order after one has come or changed, if they have an order.
func (q *queue) place(child *queue) {
	if q.shuffled = q.shuffled || q.tangled > 0; !q.shuffled {
		reposition(q.contenders, child, compareQueues)
	}
}

// reposition moves the one member of a sorted list that may be out of place.
func reposition[T comparable](list []T, member T, compare func(a, b T) int) {
	from := slices.Index(list, member)
	if from > 0 && compare(member, list[from-1]) < 0 {
		to, _ := slices.BinarySearchFunc(list[:from-1], member, compare)
		copy(list[to+1:], list[to:from])
		list[to] = member
	} else if from+1 < len(list) && compare(member, list[from+1]) > 0 {
		passed, _ := slices.BinarySearchFunc(list[from+2:], member, compare)
		to := from + 1 + passed
		copy(list[from:to], list[from+1:])
		list[to] = member
	}
}

// inOrder lists a parent's children as an offer visits them. It may leave out those that ask for nothing.
func (q *queue) inOrder() []*queue {
	if q.tangled > 0 && len(q.contenders) > 1 {
		return java.TreeOrder(q.children, compareQueues)
	}
	if q.shuffled {
		slices.SortFunc(q.contenders, compareQueues)
		q.shuffled = false
	}
	return q.contenders
}

// line is the list in which the app stands while it asks.
func (a *app) line() *[]*app {
	if a.hasAM {
		return &a.leaf.asking
	}
	return &a.leaf.starting
}

// relist follows a change to an app's usage, demand or asks, or to its being runnable. As in YARN, an
// app is passed over while its usage equals its demand at the last update, even if it has asked for more since.
func (s *Scheduler) relist(a *app, otherAsks bool) {
	wanted := a.isAsking() && !a.demand.Equal(&a.Used)
	if !wanted && !a.listed {
		return
	}
	leaf, line := a.leaf, a.line()
	if wanted != a.listed {
		otherAsks = true
		wasAsking := leaf.isAsking()
		if a.listed = wanted; wanted {
			s.enlist(a)
		} else {
			*line = remove(*line, a)
		}
		leaf.contend(wasAsking)
	}
	if wanted {
		s.rankApp(a)
		reposition(*line, a, compareApps)
	}
	if otherAsks {
		s.noteAsks(a)
	} else {
		s.noteEagerness(a)
	}
}

func (s *Scheduler) enlist(a *app) {
	leaf, line := a.leaf, a.line()
	if !a.hasAM && len(*line) == 0 {
		leaf.smallestAM = *a.AM.Size
	} else if !a.hasAM {
		s.lower(&leaf.smallestAM, a.AM.Size)
	}
	leaf.hasDealt = leaf.hasDealt || !a.belowMinShare.IsZero()
	*line = append(*line, a)
}

// contend enters a queue among its parent's contenders or withdraws it, and so on upward.
func (q *queue) contend(wasAsking bool) {
	for ; q.parent != nil && q.isAsking() != wasAsking; q = q.parent {
		parent := q.parent
		if wasAsking = parent.isAsking(); q.isAsking() {
			parent.contenders = append(parent.contenders, q)
			parent.place(q)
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
			s.noteAsks(a)
		}
		slices.SortStableFunc(line, compareApps)
	}
}

// merged visits two lines in order.
func merged(first, second []*app) iter.Seq[*app] {
	return func(yield func(*app) bool) {
		for len(first)+len(second) > 0 {
			if len(first) == 0 || len(second) > 0 && compareApps(second[0], first[0]) < 0 {
				first, second = second, first
			}
			if !yield(first[0]) {
				return
			}
			first = first[1:]
		}
	}
}
