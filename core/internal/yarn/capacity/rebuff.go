package capacity

import "github.com/fairground-sim/fairground/core/internal/resource"

// rebuff is a queue's last answer to its parent. In a full cluster each change sends an offer
// to every queue, though few have changed or are offered anything new. The rest answer from here.
type rebuff struct {
	// shocks is the Sim's count of them when the answer was given, or zero if it does not stand.
	shocks          int64
	partition       int
	borrowing       bool
	spare, withheld resource.Vector
	// Unless it holds for any node, it holds for those of this size with this much free.
	anyNode        bool
	capacity, free resource.Vector

	answer      answer
	limit, kept resource.Vector
}

// offerChild offers the node to a child of a queue with that much spare.
// A blocked child leaves in its rebuff the room that it wants withheld.
func (s *Scheduler) offerChild(child *queue, o *offer, spare *resource.Vector) answer {
	last, shocks, node := &child.rebuff, s.sim.Hints.CacheEpoch(), o.node
	if shocks != 0 && last.shocks == shocks && last.partition == o.partition && last.borrowing == o.borrowing &&
		s.calc.Same(&last.spare, spare) && s.calc.Same(&last.withheld, &o.withheld) &&
		(last.anyNode || s.calc.Same(&last.free, &node.Free) && s.calc.Same(&last.capacity, &node.Capacity)) {
		s.outcome.AnyNode = s.outcome.AnyNode && last.anyNode
		return last.answer
	}
	before, particulars := s.outcome, s.particulars
	s.outcome.AnyNode, s.outcome.CounterMoved = true, false
	last.shocks, last.kept = 0, resource.Vector{}
	s.findLimit(&last.limit, child, o.partition, spare)
	last.answer = s.offerQueue(child, o, &last.limit, &last.kept)
	// What is killable changes a queue's room without a change to its books.
	if last.answer != proposed && !s.outcome.CounterMoved && s.particulars == particulars && s.killableByNode == nil {
		last.shocks, last.partition, last.borrowing, last.spare, last.withheld = shocks, o.partition, o.borrowing, *spare, o.withheld
		last.anyNode, last.capacity, last.free = s.outcome.AnyNode, node.Capacity, node.Free
	}
	s.outcome.AnyNode, s.outcome.CounterMoved = s.outcome.AnyNode && before.AnyNode, s.outcome.CounterMoved || before.CounterMoved
	return last.answer
}
