package fair

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
)

// claim is that of a number of equal parties on one resource. Each gets the share.
type claim struct {
	weight          float32
	min, max, count int64
	share           int64
}

// isFixed reports whether the claim gets the same whatever there is to divide.
func (c *claim) isFixed() bool { return c.max <= 0 || c.weight <= 0 }

// at is the share if each unit of weight is worth that much.
func (c *claim) at(rate float64) int64 {
	return java.Long(min(max(float64(float64(c.weight)*rate), float64(c.min)), float64(c.max)))
}

// plus adds count amounts to a sum, and saturates.
func plus(sum, amount, count int64) int64 {
	if count == 1 && amount > math.MaxInt64-sum || count > 1 && amount > (math.MaxInt64-sum)/count {
		return math.MaxInt64
	}
	return sum + amount*count
}

// divide sets each claim's share of a total. It looks for the rate at which the
// shares add up to the total, and stops above it: 10,240 among three is 3,414 each.
func divide(total int64, claims []claim) {
	const bisections = 25
	var fixed, most int64
	for i := range claims {
		c := &claims[i]
		if c.share = 0; !c.isFixed() {
			most = plus(most, c.max, c.count)
		} else if c.max > 0 {
			c.share, fixed = c.min, plus(fixed, c.min, c.count)
		}
	}
	total = min(max(total-fixed, 0), most)
	takenAt := func(rate float64) (taken int64) {
		for i := range claims {
			if c := &claims[i]; !c.isFixed() {
				taken = plus(taken, c.at(rate), c.count)
			}
		}
		return taken
	}

	low, high := 0.0, 1.0
	// Only a weight of NaN reaches the bound, where YARN would loop for ever.
	for takenAt(high) < total && high < math.MaxFloat64/4 {
		high *= 2
	}
	for range bisections {
		middle := (low + high) / 2
		taken := takenAt(middle)
		if taken < total {
			low = middle
		} else if high = middle; taken == total {
			break
		}
	}
	for i := range claims {
		if c := &claims[i]; !c.isFixed() {
			c.share = c.at(high)
		}
	}
}

// divideAmongChildren divides one resource. Unless the shares are steady, a child
// with no runnable app has no claim.
func (s *Scheduler) divideAmongChildren(q *queue, i int, total int64, steady bool) []claim {
	s.claims = s.claims[:0]
	for _, child := range q.children {
		c := claim{weight: child.conf.Weight, min: child.conf.Min[i], count: 1}
		if steady || child.slots.Running > 0 {
			c.max = child.max[i]
		}
		s.claims = append(s.claims, c)
	}
	divide(total, s.claims)
	return s.claims
}

// divideSteady sets the steady shares below q. Under the fair policy it leaves every
// resource but memory as it was, as do the other two divisions.
func (s *Scheduler) divideSteady(q *queue) {
	for i := range s.calculator(q).Counted() {
		for n, c := range s.divideAmongChildren(q, i, q.steady[i], true) {
			q.children[n].steady[i] = c.share
		}
	}
	for _, child := range q.children {
		if !child.isLeaf {
			s.divideSteady(child)
		}
	}
}

func (s *Scheduler) divideParent(q *queue) {
	for i := range s.calculator(q).Counted() {
		for n, c := range s.divideAmongChildren(q, i, q.share[i], false) {
			if child := q.children[n]; child.share[i] != c.share {
				child.share[i], child.stale, child.redivide = c.share, true, true
			}
		}
	}
}

func (s *Scheduler) divideLeaf(q *queue) {
	if len(q.runnable) == 0 {
		return
	}
	if s.sim.Hooks.HasShare() {
		s.divideByUser(q)
		return
	}
	if q.policy == config.FIFO {
		oldest := q.runnable[0]
		for _, a := range q.runnable {
			if a.AttemptMs < oldest.AttemptMs {
				oldest = a
			}
		}
		for i, amount := range q.share[:s.types] {
			s.setAppShare(oldest, i, amount)
		}
		return
	}
	// Neighbours of equal weight make one claim, which without sizebasedweight is all of them.
	s.claims = s.claims[:0]
	for _, a := range q.runnable {
		if last := len(s.claims) - 1; last >= 0 && s.claims[last].weight == a.weight {
			s.claims[last].count++
		} else {
			s.claims = append(s.claims, claim{weight: a.weight, max: math.MaxInt64, count: 1})
		}
	}
	for i := range s.calculator(q).Counted() {
		divide(q.share[i], s.claims)
		apps := q.runnable
		for _, c := range s.claims {
			for _, a := range apps[:c.count] {
				s.setAppShare(a, i, c.share)
			}
			apps = apps[c.count:]
		}
	}
}

// FairShare implements simreport.Divider.
func (s *Scheduler) FairShare(simApp *cluster.App) resource.Vector { return s.apps[simApp.Index].share }

func (s *Scheduler) setAppShare(a *app, i int, amount int64) {
	if a.share[i] == amount {
		return
	}
	if a.isAsking() {
		s.sim.Changed()
	}
	if amount < a.share[i] {
		s.yields.noteRicher(a)
	}
	a.share[i] = amount
	s.noteEagerness(a)
}

func (s *Scheduler) weightOf(a *app) float32 {
	if s.options.sizeBasedWeight {
		return float32(java.Log2(1 + float64(a.demand[resource.Memory])))
	}
	return 1
}
