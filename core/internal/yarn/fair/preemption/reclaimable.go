package preemption

import (
	"iter"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// YARN tries every node for every starved container. This file has the two caches with which
// a search leaves out the nodes on which it cannot succeed. Neither changes which victims are chosen.

// reclaimableCache keeps an upper bound on the room that preemption could make on each node, from one search to the next.
type reclaimableCache struct {
	// nodes holds the bounds, by the node's index. It is nil while nothing is known.
	nodes []reclaimable `checkpoint:"drop"`
	// grownSurplus lists the apps that may be further above their fair share than at the last search.
	grownSurplus []*App
}

// reclaimable is a node's room if every container were killed that could be preempted on its own.
type reclaimable struct {
	isKnown             bool
	withAMs, withoutAMs resource.Vector
}

// forget follows a change to a node's containers, reservation or promises.
func (c *reclaimableCache) forget(node *cluster.Node) {
	if c.nodes != nil {
		c.nodes[node.Index].isKnown = false
	}
}

// Invalidate follows a change to the cluster or to the queues' settings.
func (p *Preemptor) Invalidate() { p.reclaimable.nodes = nil }

// SurplusGrew follows a rise in an app's usage, a fall in its fair share, or its move to another queue.
func (p *Preemptor) SurplusGrew(a *App) {
	c := &p.reclaimable
	if c.nodes == nil || a.surplusGrew {
		return
	}
	a.surplusGrew = true
	c.grownSurplus = append(c.grownSurplus, a)
	if len(c.grownSurplus) > len(c.nodes) {
		// When searches are this far apart, it is cheaper to start again.
		c.nodes = nil
	}
}

// refreshReclaimable comes before a search. It forgets the nodes of each app that may now have more to lose.
func (p *Preemptor) refreshReclaimable() {
	cache, smallest := &p.reclaimable, p.scheduler.SmallestAsk()
	for _, a := range cache.grownSurplus {
		a.surplusGrew = false
		if cache.nodes != nil && !a.stopped && p.mayLose(a, &smallest) {
			for _, c := range a.Containers {
				cache.forget(c.Node)
			}
		}
	}
	clear(cache.grownSurplus)
	cache.grownSurplus = cache.grownSurplus[:0]
	if cache.nodes == nil {
		cache.nodes = make([]reclaimable, len(p.sim.Nodes))
	}
}

// mayReclaim is false if preemption certainly cannot make room for that size on the node.
func (p *Preemptor) mayReclaim(node *cluster.Node, size *resource.Vector, withoutAMs bool) bool {
	bound := &p.reclaimable.nodes[node.Index]
	if !bound.isKnown {
		p.measureReclaimable(node, bound)
	}
	if withoutAMs {
		return p.fits(size, &bound.withoutAMs)
	}
	return p.fits(size, &bound.withAMs)
}

func (p *Preemptor) measureReclaimable(node *cluster.Node, bound *reclaimable) {
	room := p.unclaimedRoom(node)
	*bound = reclaimable{isKnown: true, withAMs: room, withoutAMs: room}
	for _, c := range node.Containers {
		if c.MarkedForPreemption || !p.canPreempt(c, nil) {
			continue
		}
		bound.withAMs.Add(c.Size)
		if !c.Ask.IsAM() {
			bound.withoutAMs.Add(c.Size)
		}
	}
}

// shortlist holds, within one search, the nodes that are still worth trying for one size of container.
type shortlist struct {
	// kept have passed mayReclaim so far, and unseen have not been looked at. Together they are in YARN's order.
	kept, unseen []*cluster.Node
	// failedAt is the number of pending kills when the whole list last gave no victims, or -1.
	failedAt int
}

func (s search) shortlistFor(size *resource.Vector) *shortlist {
	list := s.shortlists[*size]
	if list == nil {
		list = &shortlist{unseen: s.scheduler.Nodes(), failedAt: -1}
		s.shortlists[*size] = list
	}
	return list
}

// nodesWorthTrying visits the nodes of a shortlist that pass mayReclaim, and drops from it those that do not.
func (s search) nodesWorthTrying(list *shortlist, size *resource.Vector) iter.Seq[*cluster.Node] {
	return func(yield func(*cluster.Node) bool) {
		for i := 0; i < len(list.kept); {
			node := list.kept[i]
			if !s.mayReclaim(node, size, false) {
				list.kept = slices.Delete(list.kept, i, i+1)
				continue
			}
			if !yield(node) {
				return
			}
			i++
		}
		for len(list.unseen) > 0 {
			node := list.unseen[0]
			list.unseen = list.unseen[1:]
			if !s.mayReclaim(node, size, false) {
				continue
			}
			list.kept = append(list.kept, node)
			if !yield(node) {
				return
			}
		}
	}
}
