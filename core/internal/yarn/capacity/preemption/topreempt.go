package preemption

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// toPreempt is what one leaf still has to give up, by partition. A settled partition is removed.
type toPreempt map[int]resource.Vector

// toPreemptFrom lists a leaf's debts.
func (r *round) toPreemptFrom(leaf *queueSnapshot) toPreempt {
	remaining := toPreempt{}
	for partition := range leaf.partitions {
		if amount := leaf.partitions[partition].actuallyToBePreempted; !leaf.conf.NoPreemption && r.cluster.positive(amount) {
			remaining[partition] = amount
		}
	}
	return remaining
}

// tryPreempt picks a container if the budget allows, and if that lowers the bill.
func (r *round) tryPreempt(remaining toPreempt, c *cluster.Container, conservative bool) bool {
	compare, partition := &r.cluster, c.Node.Partition
	amount, isListed := remaining[partition]
	if !isListed || r.selected[c] {
		return false
	}
	// YARN marks a resource of which nothing is owed with -1, which then weighs in the comparisons.
	for i := range compare.calc.Types {
		if amount[i] == 0 {
			amount[i] = -1
		}
	}
	remaining[partition] = amount
	left := resource.Diff(amount, *c.Size)
	helps := !compare.anyZeroOrNegative(amount)
	if !conservative {
		helps = compare.above(atLeastZero(amount), atLeastZero(left))
	}
	if !helps || !compare.calc.AnyPositive(&amount) || !compare.fits(*c.Size, r.totalAllowed) {
		return false
	}
	if remaining[partition] = left; !compare.positive(left) {
		delete(remaining, partition)
	}
	r.totalAllowed.Sub(c.Size)
	r.selectContainer(c)
	return true
}

// deductSelected takes the victims picked so far off their leaves' debts, and off
// that of every app there. YARN leaves a debt alone unless it is larger than the victim.
func (r *round) deductSelected() {
	var victims []*cluster.Container
	for _, list := range r.lists {
		victims = append(victims, list.victims...)
	}
	for _, c := range inHashOrder(victims) {
		if c.ShortNamed && r.failsOnShortName(c) {
			return
		}
		s, compare := r.partitionOf(c), comparator{r.cluster.calc, r.sim.Partitions[c.Node.Partition]}
		if compare.above(s.actuallyToBePreempted, *c.Size) {
			s.actuallyToBePreempted.Sub(c.Size)
		}
		s.actuallyToBePreempted = compare.greater(s.actuallyToBePreempted, resource.Vector{})
		for _, app := range s.apps {
			if compare.above(app.actuallyToBePreempted, *c.Size) {
				app.actuallyToBePreempted.Sub(c.Size)
			}
		}
	}
}

// failsOnShortName is for the places where YARN looks up a container's leaf by its short name, which fails if that is ambiguous.
func (r *round) failsOnShortName(c *cluster.Container) bool {
	if leaf := r.byState[c.App.Queue].conf; r.tree.IsAmbiguous(leaf) {
		r.failed = true
		r.sim.Findings.Warnf(r.options.source, "preemption-stalls",
			"preemption does nothing in some rounds that would take from %s: Hadoop 3.4.2 fails in them, as another queue has the same short name", leaf.Path)
	}
	return r.failed
}
