package capacity

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// offer is one node on its way down the tree, and the proposal that it meets.
type offer struct {
	node      *cluster.Node
	partition int
	// borrowing is the second pass over a non-exclusive partition, for unlabelled asks.
	borrowing bool
	// withheld sums, down the path, the room kept for queues that were passed over.
	withheld resource.Vector
	// candidates, unless it is nil, gathers proposals for a plugin to pick from.
	candidates *[]proposal

	proposal
}

// wanted is the partition that an ask must name to take the offer.
func (o *offer) wanted() int {
	if o.borrowing {
		return 0
	}
	return o.partition
}

// answer is what a queue or an app makes of an offer.
type answer int

const (
	declined answer = iota
	proposed
	// blocked: the next ask is larger than the queue's headroom. That ends the
	// leaf's turn, and the headroom is withheld from the queues after it.
	blocked
)

// offerTree reports whether some app made a proposal.
func (s *Scheduler) offerTree(o *offer) bool {
	if s.sim.Hooks.HasPick() {
		return s.offerByPick(o)
	}
	return s.offerRoot(o)
}

func (s *Scheduler) offerRoot(o *offer) bool {
	var keep resource.Vector
	return s.offerQueue(s.root, o, &s.sim.Partitions[o.wanted()], &keep) == proposed
}

// offerQueue offers the node to a queue that may hold up to limit. A blocked
// queue sets keep to the room that it wants withheld.
func (s *Scheduler) offerQueue(q *queue, o *offer, limit, keep *resource.Vector) answer {
	if !q.wants(o.wanted()) || !o.borrowing && !q.conf.Quotas[o.partition].Accessible {
		return declined
	}
	if own := &q.lanes[o.partition]; !o.borrowing && !own.withheld.Equal(&o.withheld) {
		own.withheld, s.outcome.CounterMoved = o.withheld, true
	}
	if q.conf.Leaf {
		return s.offerLeaf(q, o, limit, keep)
	}
	ceiling := s.ceiling(q, o.partition, o.borrowing, limit)
	if !s.belowCeiling(q, o.partition, ceiling, nil) {
		// A parent counts on the default partition's reservations, in memory and vcores only.
		reserved := &q.books.Usage[0].Reserved
		if !s.belowCeiling(q, o.partition, ceiling, &resource.Vector{reserved[resource.Memory], reserved[resource.VCores]}) {
			return declined
		}
	}
	var spare resource.Vector
	s.findSpare(&spare, q, o.partition, limit)
	result, ranked := declined, s.rankedChildren(q, o.partition)
	for i := range ranked {
		switch child := ranked[i].child; s.offerChild(child, o, &spare) {
		case proposed:
			return proposed
		case blocked:
			kept := &child.rebuff.kept
			if result = blocked; !kept.IsZero() && s.compare(kept, &resource.Vector{}) >= 0 {
				keep.Add(kept)
				spare.Sub(kept)
				o.withheld.Add(kept)
			}
		case declined:
		}
	}
	if result == blocked {
		o.withheld.Sub(keep)
	}
	return result
}

// findSpare sets spare to what is left to a parent that may hold up to limit.
func (s *Scheduler) findSpare(spare *resource.Vector, q *queue, partition int, limit *resource.Vector) {
	most, used, killable := s.lesser(limit, &q.conf.Quotas[partition].Max), &q.books.Usage[partition].Used, &q.lanes[partition].killable.sum
	for i := range s.calc.Counted() {
		spare[i] = most[i] - used[i] + killable[i]
	}
}

// findLimit sets limit to what a child could hold if it took all that its parent has spare.
func (s *Scheduler) findLimit(limit *resource.Vector, child *queue, partition int, spare *resource.Vector) {
	s.calc.RoundSumDown(limit, spare, &child.books.Usage[partition].Used, s.minAllocation())
}

// ceiling is the lesser of a queue's maximum and its limit. Borrowers ignore both.
func (s *Scheduler) ceiling(q *queue, partition int, borrowing bool, limit *resource.Vector) *resource.Vector {
	if borrowing {
		return &s.sim.Partitions[partition]
	}
	return s.lesser(&q.conf.Quotas[partition].Max, limit)
}

// belowCeiling reports whether a queue holds less than its ceiling or, if
// reserved is not nil, whether it would after giving up those reservations. A
// parent does not count what is killable.
func (s *Scheduler) belowCeiling(q *queue, partition int, ceiling, reserved *resource.Vector) bool {
	used := &q.books.Usage[partition].Used
	if killable := &q.lanes[partition].killable.sum; !q.conf.Leaf && !killable.IsZero() {
		used = new(resource.Diff(*used, *killable))
	}
	if reserved == nil {
		return s.compare(used, ceiling) < 0
	}
	if !s.tree.Options.ContinueLooking || !s.isPositive(reserved) {
		return false
	}
	unreserved := resource.Diff(*used, *reserved)
	return s.compare(&unreserved, ceiling) < 0
}

// offerLeaf offers the node to a leaf's active apps in turn. It sets headroom to
// what the leaf may still take.
func (s *Scheduler) offerLeaf(q *queue, o *offer, limit, headroom *resource.Vector) answer {
	q.reorder()
	ceiling := s.ceiling(q, o.partition, o.borrowing, limit)
	*headroom = *ceiling
	headroom.Sub(&q.books.Usage[o.partition].Used)

	// In a full leaf only apps with reservations to trade may go on, and the first
	// app without any, asking or not, ends the turn.
	apps, isFull := q.asking, !s.belowCeiling(q, o.partition, ceiling, nil)
	if isFull || len(apps) == 0 {
		apps = q.active
	}
	if s.sim.Hooks.HasShare() {
		apps = s.byUserShare(apps, o.partition)
	}
	var shared *resource.Vector
	// overLimit is the last user who was refused, and so is again unless an app has reservations to trade.
	var overLimit *user
	result, sawIdle := declined, false
	for _, a := range apps {
		if isFull && !s.belowCeiling(q, o.partition, ceiling, &a.reserved[0]) {
			break
		}
		if shared == nil {
			s.noteCurrentLimit(q, limit)
			shared = s.sharedUserLimit(q, o.partition, o.borrowing)
		}
		if !isFull && len(q.asking) == 0 {
			break
		}
		a.headroomFrom, sawIdle = q, sawIdle || len(a.Asks) == 0
		if !a.user.isPresent {
			a.user.barredAt = q.version
		}
		if a.user == overLimit && !a.HasReservations() {
			continue
		}
		var excess resource.Vector
		if !s.underUserLimit(a, o.partition, shared, &excess, nil) {
			overLimit = a.user
		} else if result = s.offerApp(a, o, headroom, &excess); result != declined {
			break
		}
	}
	if sawIdle {
		q.asking = slices.DeleteFunc(q.asking, (*app).isIdle)
	}
	return result
}
