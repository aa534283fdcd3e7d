package fair

import (
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

const (
	// longestWaitMs is a thousand years. A wait that long stands for never, and cannot overflow.
	longestWaitMs = 1000 * 365 * 24 * 3600 * 1000
	// patienceMs is the longest timeout for which a run in which nothing else happens goes on.
	patienceMs = 12 * 3600 * 1000
)

// preemption is what lasts from one check for starvation to the next.
type preemption struct {
	// content holds the clocks that the last check reset, as would each skipped one since.
	content []*clock
	// nextMs is the first time at which a check could find anything new.
	nextMs int64
	// lastTimeoutMs is when the last timeout that has been seen running ends.
	lastTimeoutMs int64
	// starved is a binary heap of the apps that the check in progress has found.
	starved []*app

	// kills are in order of time.
	kills []kill
	// promises holds those of each node that has any, by index.
	promises map[int][]promise
}

// clock is when a queue or an app was last seen to have its due.
type clock struct{ sinceMs int64 }

// hunger is an app's part in preemption.
type hunger struct {
	atFairShare *clock
	// What the last check of the app found it short of.
	belowFairShare, belowMinShare resource.Vector
	// restUntilMs is when it is next checked, after it has had victims looked for.
	restUntilMs int64
	inHeap      bool

	amMayDie bool
	// doomed sums its containers that are marked for others.
	doomed   resource.Vector
	isRicher bool
}

func (h *hunger) starvation() resource.Vector { return resource.Sum(h.belowFairShare, h.belowMinShare) }

// checkStarvation ends an update. It runs only on a busy cluster, and until then no clock is reset.
func (s *Scheduler) checkStarvation() {
	p, nowMs := &s.preemption, s.sim.Now()
	skippedMs := s.sim.Timers.LastTurn(updateTask)
	for _, c := range p.content {
		c.sinceMs = max(c.sinceMs, skippedMs)
	}
	p.content, p.nextMs = p.content[:0], cluster.Never
	if s.isBusy() {
		for _, leaf := range s.leaves {
			s.findStarved(leaf)
		}
	}
	if len(p.starved) > 0 {
		p.nextMs = nowMs + 1
		for hunt := s.newSearch(); len(p.starved) > 0; {
			a := p.popStarved()
			hunt.markVictims(a)
			a.restUntilMs = nowMs + s.options.restMs
		}
	}
	s.killDue()

	// A starved app that finds no victim is checked again for ever. Two rounds
	// after the last change or timeout, the checks are only repeating themselves.
	holdMs := int64(0)
	if p.nextMs != cluster.Never || len(p.kills) > 0 {
		roundMs := max(s.options.restMs, s.options.killWaitMs) + 2*s.options.updateIntervalMs
		holdMs = max(s.sim.TimeMs(), p.lastTimeoutMs) + 2*roundMs
	}
	s.sim.Timers.HoldUntil(holdMs)
	s.sim.Timers.SetAlarm(p.nextMs)
}

func (s *Scheduler) isBusy() bool { return s.options.busyThreshold < s.utilization() }

// utilization is the part of the cluster's memory, or of its vcores if that is more, that is in use.
func (s *Scheduler) utilization() float32 {
	used, total := &s.root.used, &s.sim.Total
	memory := float32(used[resource.Memory]) / float32(total[resource.Memory])
	return max(memory, float32(used[resource.VCores])/float32(total[resource.VCores]))
}

// hasTimedOut reads a clock, which it resets first if its owner is content.
func (s *Scheduler) hasTimedOut(c *clock, content bool, timeoutMs int64) bool {
	p, nowMs := &s.preemption, s.sim.Now()
	if content {
		c.sinceMs, p.content = nowMs, append(p.content, c)
		return false
	}
	if nowMs-c.sinceMs >= timeoutMs {
		return true
	}
	if timeoutMs < longestWaitMs {
		p.nextMs = min(p.nextMs, c.sinceMs+timeoutMs)
	}
	if timeoutMs <= patienceMs {
		p.lastTimeoutMs = max(p.lastTimeoutMs, c.sinceMs+timeoutMs)
	}
	return false
}

// less is a − b, as floor leaves it.
func less(a, b resource.Vector) resource.Vector {
	a.Sub(&b)
	floor(&a)
	return a
}

// floor stops memory and vcores at zero. Other resources go below it, in YARN.
func floor(v *resource.Vector) {
	v[resource.Memory], v[resource.VCores] = max(v[resource.Memory], 0), max(v[resource.VCores], 0)
}

// findStarved goes through a leaf's apps in order. They are starved of their fair
// shares up to the first that is not; and what the leaf still lacks of its minimum
// is then dealt out among them.
func (s *Scheduler) findStarved(leaf *queue) {
	var lack resource.Vector
	for i, least := range leaf.conf.Min[:s.types] {
		lack[i] = min(least, leaf.demand[i]) - leaf.used[i]
	}
	floor(&lack)
	if !s.hasTimedOut(leaf.atMinShare, lack.IsZero(), leaf.minShareTimeoutMs) {
		lack = resource.Vector{}
	}
	for a := range merged(leaf.starting, leaf.asking) {
		if s.isResting(a) {
			continue
		}
		if s.setHunger(&a.belowFairShare, s.belowFairShare(a)); a.belowFairShare.IsZero() {
			break
		}
		s.preemption.pushStarved(a)
		lack = less(lack, a.belowFairShare)
	}
	if leaf.hasDealt || !lack.IsZero() {
		s.dealLack(leaf, lack)
	}
}

func (s *Scheduler) isResting(a *app) bool {
	resting := a.restUntilMs > s.sim.Now()
	if resting {
		s.preemption.nextMs = min(s.preemption.nextMs, a.restUntilMs)
	}
	return resting
}

func (s *Scheduler) dealLack(leaf *queue, lack resource.Vector) {
	leaf.hasDealt = false
	for a := range merged(leaf.starting, leaf.asking) {
		if !s.isResting(a) {
			var part resource.Vector
			isOwed := !lack.IsZero()
			if isOwed {
				part, lack = s.partOf(a, lack)
			}
			if s.setHunger(&a.belowMinShare, part); isOwed {
				s.preemption.pushStarved(a)
			}
			s.noteEagerness(a)
		}
		leaf.hasDealt = leaf.hasDealt || !a.belowMinShare.IsZero()
	}
}

// partOf is what an app claims of its leaf's lack. YARN gives an app that wants
// more than all of it the excess, and not the lack.
func (s *Scheduler) partOf(a *app, lack resource.Vector) (part, rest resource.Vector) {
	part = less(resource.Diff(a.demand, a.Used), a.belowFairShare)
	if s.calculator(a.leaf).Compare(&s.sim.Total, &part, &lack) > 0 {
		return less(part, lack), rest
	}
	return part, less(lack, part)
}

func (s *Scheduler) belowFairShare(a *app) resource.Vector {
	due := resource.Min(yarn.Scale(&a.share, float64(a.leaf.fairShareThreshold)), a.demand)
	if !s.hasTimedOut(a.atFairShare, !s.isBelow(a.leaf, &a.Used, &due), a.leaf.fairShareTimeoutMs) {
		return resource.Vector{}
	}
	return less(due, a.Used)
}

// setHunger tells the beats when an app starts or stops being starved, which
// decides whether it may reserve and whether it keeps what it was promised.
func (s *Scheduler) setHunger(amount *resource.Vector, to resource.Vector) {
	if amount.IsZero() != to.IsZero() {
		s.sim.Hints.OfferAgain()
		s.wakePasses()
	}
	*amount = to
}

// YARN serves the least starved first, from a heap whose order is only partial. Which
// app comes first thus depends on the very comparisons that the heap makes.
func isNoHungrier(a, b *app) bool { return new(a.starvation()).FitsIn(new(b.starvation())) }

func (p *preemption) pushStarved(a *app) {
	if a.inHeap {
		return
	}
	a.inHeap, p.starved = true, append(p.starved, a)
	for i := len(p.starved) - 1; i > 0 && isNoHungrier(a, p.starved[(i-1)/2]); i = (i - 1) / 2 {
		p.starved[i], p.starved[(i-1)/2] = p.starved[(i-1)/2], a
	}
}

func (p *preemption) popStarved() *app {
	heap, n := p.starved, len(p.starved)-1
	first := heap[0]
	first.inHeap, heap[0], p.starved = false, heap[n], heap[:n]
	for i, child := 0, 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && !isNoHungrier(heap[child], heap[child+1]) {
			child++
		}
		if isNoHungrier(heap[i], heap[child]) {
			break
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
	return first
}

// warnOfIdlePreemption covers the two halves of its configuration, each of which does nothing alone.
func (s *Scheduler) warnOfIdlePreemption(p *props.Set) {
	var timed *queue
	s.root.walk(func(q *queue) {
		if timed == nil && min(q.minShareTimeoutMs, q.fairShareTimeoutMs) < longestWaitMs {
			timed = q
		}
	})
	const key = prefix + "preemption"
	if s.options.preempts && timed == nil {
		p.Findings.Warnf(p.Source(key), "idle-preemption", "%s is true, but nothing is preempted until the allocation file sets a preemption timeout", key)
	} else if !s.options.preempts && timed != nil {
		source := timed.conf.Source
		if !timed.conf.Declared {
			source = s.text.Source
		}
		p.Findings.Warnf(source, "idle-preemption", "%s has a preemption timeout, but nothing is preempted unless %s is true", timed.path, key)
	}
}
