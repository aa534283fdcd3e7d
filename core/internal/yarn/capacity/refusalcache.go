package capacity

import "github.com/fairground-sim/fairground/core/internal/resource"

// refusalCache holds a queue's last refusal of an offer. YARN has nothing like it, and it changes no decision.
// In a full cluster each change sends an offer to every queue, though few queues have changed. The others answer from here.
type refusalCache struct {
	// epoch is heartbeat.Hints.CacheEpoch at the time of the refusal, or zero if the cache is empty.
	epoch int64

	// These describe the offer that was refused.
	partition                  int
	ignoreExclusivity          bool
	available, blockedHeadroom resource.Vector
	// Unless the refusal holds for any node, it holds for those of this capacity with this much free.
	anyNode        bool
	capacity, free resource.Vector

	result assignment
	// limit and keep are the arguments of the queue's last assignToQueue.
	limit, keep resource.Vector
}

// assignToChild calls assignToQueue for a child of a parent with that much available, unless the cache has the answer.
// For a blocked child, it also returns the headroom that the later siblings may not use.
func (s *Scheduler) assignToChild(child *queue, o *offer, available *resource.Vector) (assignment, *resource.Vector) {
	cache := &child.refusal
	outcome := &s.beat.outcome
	node := o.node
	epoch := s.sim.Hints.CacheEpoch()
	if epoch != 0 && cache.epoch == epoch &&
		cache.partition == o.partition && cache.ignoreExclusivity == o.ignoreExclusivity &&
		s.calc.Same(&cache.available, available) && s.calc.Same(&cache.blockedHeadroom, &o.blockedHeadroom) &&
		(cache.anyNode || s.calc.Same(&cache.free, &node.Free) && s.calc.Same(&cache.capacity, &node.Capacity)) {
		outcome.AnyNode = outcome.AnyNode && cache.anyNode
		return cache.result, &cache.keep
	}

	// The notes start afresh, so that they show what this child's answer alone depends on.
	before := s.beat
	outcome.AnyNode, outcome.CounterMoved = true, false
	cache.epoch, cache.keep = 0, resource.Vector{}
	s.findChildLimit(&cache.limit, child, o.partition, available)
	cache.result = s.assignToQueue(child, o, &cache.limit, &cache.keep)

	// Lazy preemption changes a queue's room without a change to its usage, so nothing is cached once it has acted.
	isRepeatable := !outcome.CounterMoved && s.beat.uncacheable == before.uncacheable && s.killableByNode == nil
	if cache.result != proposed && isRepeatable {
		cache.epoch = epoch
		cache.partition, cache.ignoreExclusivity = o.partition, o.ignoreExclusivity
		cache.available = *available
		cache.blockedHeadroom = o.blockedHeadroom
		cache.anyNode = outcome.AnyNode
		cache.capacity = node.Capacity
		cache.free = node.Free
	}
	outcome.AnyNode = outcome.AnyNode && before.outcome.AnyNode
	outcome.CounterMoved = outcome.CounterMoved || before.outcome.CounterMoved
	return cache.result, &cache.keep
}
