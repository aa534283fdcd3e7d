package config

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
)

// Resize works out each queue's quotas for the nodes now present.
func (t *Tree) Resize(cluster resource.Vector, partitions []resource.Vector) {
	t.cluster = cluster
	copy(t.partitions, partitions)
	t.resize(t.Root)
}

// resize works out the quotas around a parent. It returns the topmost queue that
// it went through, which outside legacy queue mode is one level further up.
func (t *Tree) resize(q *Queue) (top *Queue) {
	if q.Parent == nil {
		for _, s := range q.shares {
			if s.configured {
				s.min, s.max = *t.total(s), *t.total(s)
			}
		}
	}
	if t.Options.legacy {
		t.apportion(q)
	} else {
		if q.Parent != nil {
			q = q.Parent
		}
		t.divide(q)
	}
	q.walk(func(q *Queue) {
		t.publish(q)
		if q.Leaf {
			t.limitApps(q)
		}
	})
	return q
}

// apportion is legacy queue mode, in which a queue's figures follow from its own fractions or amounts.
func (t *Tree) apportion(q *Queue) {
	t.compound(q)
	for _, s := range q.shares {
		if s.configured && q.Parent != nil && !q.absolute {
			s.min, s.max = yarn.Scale(t.total(s), float64(s.absolute)), yarn.Scale(t.total(s), float64(s.absoluteMax))
			// A maximum has no upper bound, and YARN counts vcores in 32 bits.
			s.max[resource.VCores] = min(s.max[resource.VCores], math.MaxInt32)
		} else if s.configured && q.Parent != nil {
			t.fitAmounts(q, s)
		}
	}
	if q.Leaf {
		return
	}
	t.weigh(q)
	for _, s := range q.shares {
		if s.configured {
			t.noteShortfall(q, s)
		}
	}
	for _, child := range q.family() {
		t.apportion(child)
	}
}

// weigh turns the children's weights into fractions. A flexible child weighs 1
// on each of its parent's labels, even where it can have no resources.
func (t *Tree) weigh(q *Queue) {
	family := q.family()
	for _, label := range q.shares {
		var sum float32
		for _, child := range family {
			if child.origin == flexible && child.on(label.label).weight == noWeight {
				t.claim(child, label.label).weight = 1
			}
			sum += max(0, child.on(label.label).weight)
		}
		if sum > 1e-6 {
			for _, child := range family {
				s := child.on(label.label)
				s.weighted = s.weight / sum
			}
		}
	}
}

// noteShortfall scales the children's amounts if they come to more than the
// parent has. Every resource is then scaled, so one that is not short grows.
func (t *Tree) noteShortfall(q *Queue, s *share) {
	sum := writtenSum(q, s.label)
	s.shortOf = resource.Vector{}
	// An empty partition scales nothing at root, so its children keep their whole amounts.
	if (q.Parent != nil || !s.min.IsZero()) && t.Options.Calculator.Compare(&t.cluster, &s.min, &sum) < 0 {
		s.shortOf = sum
	}
}

func (t *Tree) fitAmounts(q *Queue, s *share) {
	above, calc := q.Parent.on(s.label), t.Options.Calculator
	s.min = s.writtenMin
	for i, wanted := range above.shortOf {
		if wanted != 0 {
			ratio := float32(above.min[i]) / float32(wanted)
			s.min[i] = java.Long(float64(float32(float32(s.min[i]) * ratio)))
		}
	}
	if s.max = above.writtenMax; s.max.IsZero() {
		s.max = above.max
	}
	if !s.writtenMax.IsZero() {
		s.max = *calc.Lesser(t.total(s), &s.writtenMax, &s.max)
	}
	t.deriveFractions(s, above, &t.cluster)
	s.absolute, s.absoluteMax = float32(s.capacity*above.absolute), float32(s.maximum*above.absoluteMax)
}

// deriveFractions works back from resources. Under the dominant calculator 0 ÷ 0 stays NaN.
func (t *Tree) deriveFractions(s, above *share, total *resource.Vector) {
	finite := func(f float32) float32 {
		if math.IsInf(float64(f), 0) {
			return 0
		}
		return f
	}
	s.capacity = finite(t.Options.Calculator.Divide(total, &s.min, &above.min))
	s.maximum = finite(t.Options.Calculator.Divide(total, &s.max, &above.max))
}

// publish copies the queue's figures to where the scheduler reads them.
func (t *Tree) publish(q *Queue) {
	for _, s := range q.shares {
		if s.partition < 0 {
			continue
		}
		quota := &q.Quotas[s.partition]
		*quota = Quota{
			Accessible: quota.Accessible, Min: s.min, Max: s.max, ConfiguredMin: s.writtenMin, Yardstick: s.min,
			Capacity: s.capacity, AbsoluteCapacity: s.absolute, AbsoluteMax: s.absoluteMax, AMFraction: s.amFraction,
		}
		if q.origin == managed && s.absolute == 0 {
			quota.Yardstick = yarn.Scale(t.total(s), float64(q.Parent.template.on(s.label).absolute))
		}
	}
}
