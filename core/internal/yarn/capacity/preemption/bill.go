package preemption

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// bill is what one leaf still has to give up, by partition. A settled partition is removed.
type bill map[int]resource.Vector

// billOf lists a leaf's debts.
func (r *round) billOf(leaf *branch) bill {
	owed := bill{}
	for partition := range leaf.stakes {
		if debt := leaf.stakes[partition].debt; !leaf.conf.NoPreemption && r.cluster.positive(debt) {
			owed[partition] = debt
		}
	}
	return owed
}

// collect picks a container if the budget allows, and if that lowers the bill.
func (r *round) collect(owed bill, c *cluster.Container, conservative bool) bool {
	g, partition := &r.cluster, c.Node.Partition
	debt, owes := owed[partition]
	if !owes || r.picked[c] {
		return false
	}
	// YARN marks a resource of which nothing is owed with -1, which then weighs in the comparisons.
	for i := range g.calc.Types {
		if debt[i] == 0 {
			debt[i] = -1
		}
	}
	owed[partition] = debt
	left := resource.Diff(debt, *c.Size)
	helps := !g.exhausted(debt)
	if !conservative {
		helps = g.above(atLeastZero(debt), atLeastZero(left))
	}
	if !helps || !g.calc.AnyPositive(&debt) || !g.fits(*c.Size, r.budget) {
		return false
	}
	if owed[partition] = left; !g.positive(left) {
		delete(owed, partition)
	}
	r.budget.Sub(c.Size)
	r.pick(c)
	return true
}

// creditVictims takes the victims picked so far off their leaves' debts, and off
// that of every app there. YARN leaves a debt alone unless it is larger than the victim.
func (r *round) creditVictims() {
	var victims []*cluster.Container
	for _, list := range r.lists {
		victims = append(victims, list.victims...)
	}
	for _, c := range inHashOrder(victims) {
		if c.ShortNamed && r.stallsOnName(c) {
			return
		}
		s, g := r.stakeOf(c), gauge{r.cluster.calc, r.sim.Partitions[c.Node.Partition]}
		if g.above(s.debt, *c.Size) {
			s.debt.Sub(c.Size)
		}
		s.debt = g.greater(s.debt, resource.Vector{})
		for _, claim := range s.claims {
			if g.above(claim.debt, *c.Size) {
				claim.debt.Sub(c.Size)
			}
		}
	}
}

// stallsOnName is for the places where YARN looks up a container's leaf by its short name, which fails if that is ambiguous.
func (r *round) stallsOnName(c *cluster.Container) bool {
	if leaf := r.byBooks[c.App.Queue].conf; r.tree.HasNamesake(leaf) {
		r.broken = true
		r.sim.Findings.Warnf(r.options.source, "preemption-stalls",
			"preemption does nothing in some rounds that would take from %s: Hadoop 3.4.2 fails in them, as another queue has the same short name", leaf.Path)
	}
	return r.broken
}
