package preemption

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
)

// division says how a selector wants the cluster divided.
type division struct {
	// countReserved counts asks that hold a node as demand, and collects each excess whole.
	countReserved bool
	// beyondGuarantee lets a leaf grow past its guarantee at others' cost.
	beyondGuarantee bool
}

// assess works out each queue's ideal, and each leaf's debt.
func (r *round) assess(d division) {
	for partition := range r.root.stakes {
		top := &r.root.stakes[partition]
		top.ideal = top.guaranteed
		r.divide(top, d)
	}
	for _, leaf := range r.leaves {
		if leaf.conf.NoPreemption {
			continue
		}
		for partition := range leaf.stakes {
			s := &leaf.stakes[partition]
			switch {
			case !r.cluster.above(s.used, yarn.Scale(&s.guaranteed, 1+r.options.ignoredOver)):
				s.debt = resource.Vector{}
			case d.countReserved || !r.cluster.positive(s.excess):
				s.debt = s.excess
			default:
				s.debt = r.cluster.calc.ScaleUp(&s.excess, r.options.termination, &resource.Vector{1, 1})
			}
		}
	}
}

// divide splits a parent's ideal among its children, and so on down.
func (r *round) divide(parent *stake, d division) {
	g := &gauge{r.cluster.calc, parent.ideal}
	var children, entitled, others []*stake
	for _, child := range parent.queue.children {
		s := &child.stakes[parent.partition]
		if children = append(children, s); g.positive(s.guaranteed) {
			entitled = append(entitled, s)
		} else {
			others = append(others, s)
		}
	}
	if rest := r.fill(g, entitled, parent.ideal, d, byGuarantee); len(others) > 0 && g.positive(rest) {
		r.fill(g, others, rest, d, evenly)
	}

	var over resource.Vector
	for _, s := range children {
		if g.above(s.used, s.ideal) {
			over = resource.Sum(over, resource.Diff(s.used, s.ideal))
		}
	}
	scale := float32(1)
	if g.above(over, r.budget) {
		scale = g.calc.Divide(&g.total, &r.budget, &over)
	}
	for _, s := range children {
		held := resource.Diff(s.used, s.killable)
		keeps := g.greater(g.lesser(resource.Sum(s.used, s.demand), s.guaranteed), s.ideal)
		if s.excess = (resource.Vector{}); g.above(held, keeps) {
			held.Sub(&keeps)
			s.excess = yarn.Scale(&held, float64(scale))
		}
		if len(s.queue.children) > 0 {
			r.divide(s, d)
		}
	}
}

// fill gives each queue what it holds within its guarantee, and then deals the
// rest, again and again, to those furthest below their guarantees.
//
// It returns what was left after the first deal, not the last: YARN loses track
// of it there, and so offers queues without a guarantee more than remains.
func (r *round) fill(g *gauge, queues []*stake, rest resource.Vector, d division, split splitter) resource.Vector {
	var wanting []*stake
	for _, s := range queues {
		if s.ideal = s.used; g.above(s.used, s.guaranteed) {
			s.ideal = resource.Sum(resource.Min(s.guaranteed, s.used), s.untouchable)
		}
		if rest.Sub(&s.ideal); g.above(resource.Sum(s.used, s.demand), s.ideal) {
			wanting = append(wanting, s)
		}
	}
	reported, deals := rest, 0
	byNeed := func(a, b *stake) int { return compareNeed(g, a, b) }
	for slices.SortStableFunc(wanting, byNeed); len(wanting) > 0 && g.positive(rest); slices.SortStableFunc(wanting, byNeed) {
		tied := 1
		for tied < len(wanting) && byNeed(wanting[0], wanting[tied]) == 0 {
			tied++
		}
		r.noteNeedy(wanting[:min(tied+1, len(wanting))])
		pool, fractions, next := rest, split(wanting, tied, g.calc.Counted()), slices.Clone(wanting[tied:])
		for i, s := range wanting[:tied] {
			if !g.calc.AnyPositive(&rest) {
				break
			}
			taken := s.accept(g, resource.Min(portion(g.calc, &pool, &fractions[i]), rest), d)
			if rest.Sub(&taken); g.positive(taken) {
				next = append(next, s)
			}
			if deals++; deals == 1 {
				reported = rest
			}
			rest = atLeastZero(rest)
		}
		wanting = next
	}
	r.noteNeedy(wanting)
	return reported
}

func (r *round) noteNeedy(queues []*stake) {
	for _, s := range queues {
		if !s.isNeedy {
			s.isNeedy, r.needy[s.partition] = true, append(r.needy[s.partition], s)
		}
	}
}

// compareNeed puts first the queue furthest below its guarantee. Priority counts
// only between queues on the same side of theirs.
func compareNeed(g *gauge, a, b *stake) int {
	fullness := func(s *stake) float64 {
		if !g.positive(s.guaranteed) {
			return math.MaxInt32
		}
		return float64(g.calc.Divide(&g.total, &s.ideal, &s.guaranteed))
	}
	fullA, fullB := fullness(a), fullness(b)
	if a.queue.priority != b.queue.priority && (fullA < 1) == (fullB < 1) {
		return cmp.Compare(b.queue.priority, a.queue.priority)
	}
	return java.Compare(fullA, fullB)
}

// accept adds to the ideal as much of an offer as the queue wants and may have.
func (s *stake) accept(g *gauge, offered resource.Vector, d division) resource.Vector {
	wanted := s.unreservedDemand
	if d.countReserved {
		wanted = s.demand
	}
	wanted = resource.Diff(resource.Sum(s.used, wanted), s.ideal)
	taken := resource.Min(atLeastZero(resource.Diff(s.max, s.ideal)), g.lesser(offered, wanted))
	if !d.beyondGuarantee && len(s.queue.children) == 0 {
		taken = g.lesser(taken, g.greater(resource.Diff(g.greater(s.used, s.guaranteed), s.ideal), resource.Vector{}))
	}
	taken = resource.Min(atLeastZero(taken), offered)
	s.ideal.Add(&taken)
	return taken
}

// fraction is a queue's part of each resource in one deal.
type fraction [resource.MaxTypes]float32

// splitter gives the fractions of the first few of the queues that want more.
type splitter func(wanting []*stake, few, types int) []fraction

func evenly(wanting []*stake, few, types int) []fraction {
	var part fraction
	for i := range types {
		part[i] = 1 / float32(len(wanting))
	}
	return slices.Repeat([]fraction{part}, few)
}

// byGuarantee falls back on capacities where rounding has left a queue none of a resource.
func byGuarantee(wanting []*stake, few, types int) []fraction {
	capacity := func(s *stake) float32 { return s.queue.conf.Quotas[s.partition].AbsoluteCapacity }
	var guarantees resource.Vector
	var capacities float32
	for _, s := range wanting {
		guarantees.Add(&s.guaranteed)
		capacities += capacity(s)
	}
	parts := evenly(wanting, few, types)
	for i := range types {
		if capacities == 0 || guarantees[i] == 0 {
			continue
		}
		roundedAway := slices.ContainsFunc(wanting, func(s *stake) bool { return s.guaranteed[i] == 0 && capacity(s) != 0 })
		for j, s := range wanting[:few] {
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
