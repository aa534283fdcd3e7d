package preemption

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// pickForPriority clears room for the old reservations of queues under their
// guarantee, at the cost of queues of lower priority, whatever those hold.
func (r *round) pickForPriority() {
	nodes := r.sim.HashedNodes()
	var reservations []*cluster.Container
	for _, node := range nodes {
		if c := node.Reservation; c != nil && !c.ShortNamed && slices.ContainsFunc(r.leaves, r.byBooks[c.App.Queue].outranks) {
			reservations = append(reservations, c)
		}
	}
	java.Sort(reservations, r.compareByRank)

	spoken := map[*cluster.Node]bool{}
	promised := map[*stake]resource.Vector{}
	for _, c := range reservations {
		if r.sim.Now()-c.StartMs < r.options.reservationAgeMs {
			r.waitsOnTime = true
			continue
		}
		s := r.stakeOf(c)
		running := resource.Diff(s.used, s.queue.Usage().Usage[s.partition].Reserved)
		if !r.cluster.above(s.guaranteed, resource.Sum(running, promised[s])) {
			continue
		}
		if victims, enough := r.outrankOn(c.Node, c); enough && !spoken[c.Node] {
			spoken[c.Node], promised[s] = true, resource.Sum(promised[s], *c.Size)
			for _, victim := range victims {
				r.pick(victim)
				r.budget.Sub(victim.Size)
			}
		} else if r.options.moveReservations {
			r.moveReservation(c, nodes, spoken)
		}
	}
}

// moveReservation looks for a node on which enough can be preempted. YARN goes on
// looking for a moved reservation on its first node, so it moves each only once.
func (r *round) moveReservation(c *cluster.Container, nodes []*cluster.Node, spoken map[*cluster.Node]bool) {
	for _, node := range nodes {
		if c.Moved || c.Borrowed || node.Partition != c.Node.Partition || node.Reservation != nil || spoken[node] {
			continue
		}
		if _, enough := r.outrankOn(node, c); enough {
			spoken[node] = true
			r.sim.MoveReservation(c, node)
		}
	}
}

// outrankOn lists the new victims that would let a reservation run on a node.
func (r *round) outrankOn(node *cluster.Node, reservation *cluster.Container) (victims []*cluster.Container, enough bool) {
	g, queue := &r.cluster, r.byBooks[reservation.App.Queue]
	room, budget, running := node.Free, r.budget, node.HashedContainers()
	java.Sort(running, r.compareByRank)
	for _, c := range running {
		if r.picked[c] {
			room.Add(c.Size)
		}
	}
	for _, c := range running {
		if g.fits(*reservation.Size, room) {
			break
		}
		if !r.picked[c] && !c.ShortNamed && !c.Ask.IsAM() && queue.outranks(r.byBooks[c.App.Queue]) && !g.above(*c.Size, budget) {
			victims = append(victims, c)
			room.Add(c.Size)
			budget.Sub(c.Size)
		}
	}
	return victims, g.fits(*reservation.Size, room)
}

// compareByRank puts the higher queue's container first, and otherwise the older.
func (r *round) compareByRank(a, b *cluster.Container) int {
	switch queueA, queueB := r.byBooks[a.App.Queue], r.byBooks[b.App.Queue]; {
	case a.ShortNamed || b.ShortNamed:
	case queueA.outranks(queueB):
		return -1
	case queueB.outranks(queueA):
		return 1
	}
	return cmp.Compare(a.StartMs, b.StartMs)
}

// outranks compares two leaves by their ancestors' priorities where their paths part.
func (q *branch) outranks(other *branch) bool {
	for mine := q; mine != nil; mine = mine.parent {
		for theirs := other; theirs != nil; theirs = theirs.parent {
			if mine.parent == theirs.parent {
				return mine.priority > theirs.priority
			}
		}
	}
	return false
}
