package preemption

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
)

// idealMode says how a selector wants the cluster divided.
type idealMode struct {
	// countReserved counts asks that hold a node as demand, and collects each excess whole.
	countReserved bool
	// beyondGuarantee lets a leaf grow past its guarantee at others' cost.
	beyondGuarantee bool
}

// computeIdealAllocation works out each queue's ideal, and each leaf's debt.
func (r *round) computeIdealAllocation(mode idealMode) {
	for partition := range r.root.partitions {
		top := &r.root.partitions[partition]
		top.ideal = top.guaranteed
		r.distributeIdeal(top, mode)
	}
	for _, leaf := range r.leaves {
		if leaf.conf.NoPreemption {
			continue
		}
		for partition := range leaf.partitions {
			s := &leaf.partitions[partition]
			switch {
			case !r.cluster.above(s.used, yarn.Scale(&s.guaranteed, 1+r.options.maxIgnoredOverCapacity)):
				s.actuallyToBePreempted = resource.Vector{}
			case mode.countReserved || !r.cluster.positive(s.toBePreempted):
				s.actuallyToBePreempted = s.toBePreempted
			default:
				s.actuallyToBePreempted = r.cluster.calc.ScaleUp(&s.toBePreempted, r.options.terminationFactor, &resource.Vector{1, 1})
			}
		}
	}
}

// distributeIdeal splits a parent's ideal among its children, and so on down.
func (r *round) distributeIdeal(parent *queuePartition, mode idealMode) {
	compare := &comparator{r.cluster.calc, parent.ideal}
	var children, guaranteed, others []*queuePartition
	for _, child := range parent.queue.children {
		s := &child.partitions[parent.partition]
		if children = append(children, s); compare.positive(s.guaranteed) {
			guaranteed = append(guaranteed, s)
		} else {
			others = append(others, s)
		}
	}
	if rest := r.computeFixpoint(compare, guaranteed, parent.ideal, mode, byGuarantee); len(others) > 0 && compare.positive(rest) {
		r.computeFixpoint(compare, others, rest, mode, evenly)
	}

	var over resource.Vector
	for _, s := range children {
		if compare.above(s.used, s.ideal) {
			over = resource.Sum(over, resource.Diff(s.used, s.ideal))
		}
	}
	scale := float32(1)
	if compare.above(over, r.totalAllowed) {
		scale = compare.calc.Divide(&compare.total, &r.totalAllowed, &over)
	}
	for _, s := range children {
		held := resource.Diff(s.used, s.killable)
		keeps := compare.greater(compare.lesser(resource.Sum(s.used, s.pending), s.guaranteed), s.ideal)
		if s.toBePreempted = (resource.Vector{}); compare.above(held, keeps) {
			held.Sub(&keeps)
			s.toBePreempted = yarn.Scale(&held, float64(scale))
		}
		if len(s.queue.children) > 0 {
			r.distributeIdeal(s, mode)
		}
	}
}

// computeFixpoint gives each queue what it holds within its guarantee, and then deals the
// rest, again and again, to those furthest below their guarantees.
//
// It returns what was left after the first deal, not the last: YARN loses track
// of it there, and so offers queues without a guarantee more than remains.
func (r *round) computeFixpoint(compare *comparator, queues []*queuePartition, rest resource.Vector, mode idealMode, split splitter) resource.Vector {
	var wanting []*queuePartition
	for _, s := range queues {
		if s.ideal = s.used; compare.above(s.used, s.guaranteed) {
			s.ideal = resource.Sum(resource.Min(s.guaranteed, s.used), s.untouchableExtra)
		}
		if rest.Sub(&s.ideal); compare.above(resource.Sum(s.used, s.pending), s.ideal) {
			wanting = append(wanting, s)
		}
	}
	reported, offers := rest, 0
	byNeed := func(a, b *queuePartition) int { return compareNeed(compare, a, b) }
	for slices.SortStableFunc(wanting, byNeed); len(wanting) > 0 && compare.positive(rest); slices.SortStableFunc(wanting, byNeed) {
		tied := 1
		for tied < len(wanting) && byNeed(wanting[0], wanting[tied]) == 0 {
			tied++
		}
		r.markUnderServed(wanting[:min(tied+1, len(wanting))])
		pool, fractions, next := rest, split(wanting, tied, compare.calc.Counted()), slices.Clone(wanting[tied:])
		for i, s := range wanting[:tied] {
			if !compare.calc.AnyPositive(&rest) {
				break
			}
			taken := s.offer(compare, resource.Min(portion(compare.calc, &pool, &fractions[i]), rest), mode)
			if rest.Sub(&taken); compare.positive(taken) {
				next = append(next, s)
			}
			if offers++; offers == 1 {
				reported = rest
			}
			rest = atLeastZero(rest)
		}
		wanting = next
	}
	r.markUnderServed(wanting)
	return reported
}

func (r *round) markUnderServed(queues []*queuePartition) {
	for _, s := range queues {
		if !s.isUnderServed {
			s.isUnderServed, r.underServed[s.partition] = true, append(r.underServed[s.partition], s)
		}
	}
}

// compareNeed puts first the queue furthest below its guarantee. Priority counts
// only between queues on the same side of theirs.
func compareNeed(compare *comparator, a, b *queuePartition) int {
	utilization := func(s *queuePartition) float64 {
		if !compare.positive(s.guaranteed) {
			return math.MaxInt32
		}
		return float64(compare.calc.Divide(&compare.total, &s.ideal, &s.guaranteed))
	}
	fullA, fullB := utilization(a), utilization(b)
	if a.queue.priority != b.queue.priority && (fullA < 1) == (fullB < 1) {
		return cmp.Compare(b.queue.priority, a.queue.priority)
	}
	return java.Compare(fullA, fullB)
}

// offer adds to the ideal as much of an offer as the queue wants and may have.
func (s *queuePartition) offer(compare *comparator, offered resource.Vector, mode idealMode) resource.Vector {
	wanted := s.unreservedPending
	if mode.countReserved {
		wanted = s.pending
	}
	wanted = resource.Diff(resource.Sum(s.used, wanted), s.ideal)
	taken := resource.Min(atLeastZero(resource.Diff(s.max, s.ideal)), compare.lesser(offered, wanted))
	if !mode.beyondGuarantee && len(s.queue.children) == 0 {
		taken = compare.lesser(taken, compare.greater(resource.Diff(compare.greater(s.used, s.guaranteed), s.ideal), resource.Vector{}))
	}
	taken = resource.Min(atLeastZero(taken), offered)
	s.ideal.Add(&taken)
	return taken
}

// fraction is a queue's part of each resource in one deal.
type fraction [resource.MaxTypes]float32

// splitter gives the fractions of the first few of the queues that want more.
type splitter func(wanting []*queuePartition, count, types int) []fraction

func evenly(wanting []*queuePartition, count, types int) []fraction {
	var part fraction
	for i := range types {
		part[i] = 1 / float32(len(wanting))
	}
	return slices.Repeat([]fraction{part}, count)
}

// byGuarantee falls back on capacities where rounding has left a queue none of a resource.
func byGuarantee(wanting []*queuePartition, count, types int) []fraction {
	capacity := func(s *queuePartition) float32 { return s.queue.conf.Quotas[s.partition].AbsoluteCapacity }
	var guarantees resource.Vector
	var capacities float32
	for _, s := range wanting {
		guarantees.Add(&s.guaranteed)
		capacities += capacity(s)
	}
	parts := evenly(wanting, count, types)
	for i := range types {
		if capacities == 0 || guarantees[i] == 0 {
			continue
		}
		roundedAway := slices.ContainsFunc(wanting, func(s *queuePartition) bool { return s.guaranteed[i] == 0 && capacity(s) != 0 })
		for j, s := range wanting[:count] {
			if parts[j][i] = float32(s.guaranteed[i]) / float32(guarantees[i]); roundedAway {
				parts[j][i] = capacity(s) / capacities
			}
		}
	}
	return parts
}

func portion(calc yarn.Calculator, pool *resource.Vector, of *fraction) (part resource.Vector) {
	if !calc.Dominant {
		return calc.ScaleUp(pool, float64(of[resource.Memory]), &resource.Vector{})
	}
	for i := range calc.Types {
		part[i] = java.Long(math.Ceil(float64(pool[i]) * float64(of[i])))
	}
	return part
}
