package preemption

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// pickForReservations clears room on reserved nodes, the cheapest first, at the
// cost of queues that are over their share. Victims scattered over many nodes
// would never let a large container start.
func (r *round) pickForReservations() {
	r.assess(division{countReserved: true})
	bills := map[*cluster.Queue]bill{}
	for _, leaf := range r.leaves {
		bills[leaf.Usage()] = r.billOf(leaf)
	}
	type priced struct {
		node *cluster.Node
		cost float32
	}
	var nodes []priced
	for _, node := range r.sim.HashedNodes() {
		if node.Reservation == nil {
			continue
		}
		if victims, enough := r.clearNode(node, bills, false); enough {
			var size resource.Vector
			for _, c := range victims {
				size.Add(c.Size)
			}
			nodes = append(nodes, priced{node, r.cluster.calc.Ratio(&size, node.Reservation.Size)})
		}
	}
	slices.SortStableFunc(nodes, func(a, b priced) int { return java.Compare(float64(a.cost), float64(b.cost)) })
	for _, n := range nodes {
		victims, enough := r.clearNode(n.node, bills, true)
		for _, c := range victims {
			if enough {
				r.pick(c)
			} else {
				// The queue is refunded, though the round's budget is not.
				owed := bills[c.App.Queue]
				owed[c.Node.Partition] = resource.Sum(owed[c.Node.Partition], *c.Size)
			}
		}
	}
}

// clearNode lists the new victims, newest app first, that would let a node's
// reservation run. With charge, it takes them off the bills and the budget.
func (r *round) clearNode(node *cluster.Node, bills map[*cluster.Queue]bill, charge bool) (victims []*cluster.Container, enough bool) {
	g, needed := &r.cluster, *node.Reservation.Size
	room := resource.Sum(node.Free, r.scheduler.KillableOn(node))
	if g.fits(needed, room) {
		return nil, false
	}
	for _, c := range slices.Backward(slices.SortedFunc(slices.Values(node.Containers), cluster.CompareContainers)) {
		owed := bills[c.App.Queue]
		debt, owes := owed[node.Partition]
		if !owes || c.ShortNamed || c.Ask.IsAM() || c.MarkedForPreemption || !g.fits(*c.Size, debt) || !g.fits(*c.Size, r.budget) {
			continue
		}
		if charge {
			owed[node.Partition] = resource.Diff(debt, *c.Size)
			r.budget.Sub(c.Size)
		}
		if !r.picked[c] {
			victims = append(victims, c)
		}
		if room.Add(c.Size); g.fits(needed, room) {
			return victims, true
		}
	}
	return victims, false
}
