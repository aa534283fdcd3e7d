package preemption

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// pickBetweenQueues collects from each leaf that is over its share: borrowers
// first, then the apps served last, and AMs only when nothing else will do.
func (r *round) pickBetweenQueues(d division) {
	r.assess(d)
	if r.creditVictims(); r.broken {
		return
	}
	for _, leaf := range r.leaves {
		if leaf.conf.NoPreemption {
			continue
		}
		if r.broken = !leaf.conf.Leaf; r.broken {
			r.sim.Findings.Warnf(r.options.source, "preemption-stalls",
				"preemption does nothing while %s has auto-create-child-queue on and no child: Hadoop 3.4.2 fails in each round, unless that queue has disable_preemption", leaf.conf.Path)
			return
		}
		owed := r.billOf(leaf)
		if len(owed) > 0 {
			if r.collectBorrowers(leaf, owed); r.broken {
				return
			}
		}
		if r.waitsOnTime = leaf.Reorder() || r.waitsOnTime; len(owed) == 0 {
			continue
		}
		var masters []*cluster.Container
		for _, app := range slices.Backward(leaf.Apps()) {
			if app.Active && len(owed) > 0 {
				masters = append(masters, r.collectFromApp(app.App, owed)...)
			}
		}
		r.collectMasters(leaf, masters, owed)
	}
}

func (r *round) collectBorrowers(leaf *branch, owed bill) {
	partitions := r.inLabelOrder(func(partition int) bool { _, owes := owed[partition]; return owes })
	for i, partition := range partitions {
		if !r.sim.Plan.Partitions[partition].Lends {
			continue
		}
		var borrowers []*cluster.Container
		for _, app := range leaf.Apps() {
			for _, c := range append(app.Reservations(), app.Containers...) {
				if c.Borrowed && c.Node.Partition == partition {
					borrowers = append(borrowers, c)
				}
			}
		}
		slices.SortFunc(borrowers, cluster.CompareContainers)
		for _, c := range slices.Backward(borrowers) {
			if r.collect(owed, c, r.options.conservative) && c.WasReserved {
				r.pickedAsReservation[c] = true
			}
		}
		// YARN changes the bill while it walks it, which fails unless this entry was the last.
		if _, owes := owed[partition]; !owes && i < len(partitions)-1 {
			r.broken = true
			return
		}
	}
}

// collectFromApp ends the app's reservations, on any partition, and then picks its
// tasks. It returns the AM, if it got that far.
func (r *round) collectFromApp(app *cluster.App, owed bill) (masters []*cluster.Container) {
	for _, c := range app.Reservations() {
		if !r.picked[c] && len(owed) > 0 {
			r.collect(owed, c, r.options.conservative)
			r.unreserve = append(r.unreserve, c)
		}
	}
	for _, c := range leastUrgentFirst(app) {
		switch {
		case len(owed) == 0:
			return masters
		case r.picked[c] || r.isCondemned(c):
		case c.Ask.IsAM():
			masters = append(masters, c)
		default:
			r.collect(owed, c, r.options.conservative)
		}
	}
	return masters
}

func (r *round) isCondemned(c *cluster.Container) bool {
	return r.options.Lazy && r.scheduler.IsCondemned(c)
}

// collectMasters spares as many AMs as fit in the leaf's AM fraction of its guarantee.
func (r *round) collectMasters(leaf *branch, masters []*cluster.Container, owed bill) {
	quota := &leaf.conf.Quotas[0]
	var held resource.Vector
	for _, c := range masters {
		held.Add(c.Size)
	}
	for _, c := range masters {
		if r.cluster.above(held, yarn.Scale(&quota.Min, float64(quota.AMFraction))) && r.collect(owed, c, r.options.conservative) {
			held.Sub(c.Size)
		}
	}
}
