package preemption

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
)

// appPartition is an app's figures on one partition, like TempAppPerPartition.
type appPartition struct {
	App
	user *userPartition
	// position is the app's place in the leaf's own order.
	position int

	used, amUsed, pending resource.Vector
	// selected is what other selectors have taken already.
	selected resource.Vector
	// ideal is what the app should hold, without its AM.
	ideal resource.Vector
	// toPreemptFromOthers is how far the app is below its ideal.
	toPreemptFromOthers resource.Vector
	// toBePreempted is the most that the app can lose. actuallyToBePreempted is the part that other apps need.
	toBePreempted, actuallyToBePreempted resource.Vector
}

// userPartition is a user's figures in one leaf and partition, like TempUserPerPartition.
// The limit leaves out the user's AMs.
type userPartition struct {
	used, amUsed, limit, selected, ideal resource.Vector
	// cutToLimit says that all that the user holds over the limit is already being taken from one app.
	cutToLimit bool
}

func (u *userPartition) usedWithoutAMs() resource.Vector { return resource.Diff(u.used, u.amUsed) }

// computeAppsIdeal is FifoIntraQueuePreemptionPlugin.computeAppsIdealAllocation. It works
// out what each of a leaf's apps must give up for the others.
func (r *round) computeAppsIdeal(s *queuePartition) {
	apps := s.queue.Apps()
	if len(apps) == 1 {
		return
	}
	compare, pool := &r.cluster, resource.Diff(s.used, s.actuallyToBePreempted)
	r.listApps(s, apps)
	for _, app := range s.apps {
		if app.Active {
			pool = resource.Diff(pool, app.amUsedOn(s.partition))
		}
	}
	for _, app := range s.apps {
		if compare.positive(pool) && (!r.options.intraConservative || !compare.anyZeroOrNegative(pool)) {
			r.assignAppIdeal(app, s.partition, &pool)
		}
	}
	if r.usesFairOrder(s) {
		s.apps = java.TreeOrder(s.apps, func(a, b *appPartition) int { return r.compareFairApps(b, a) })
		slices.Reverse(s.apps)
	}

	var allowed resource.Vector
	most := yarn.Scale(&s.guaranteed, float64(r.options.intraLimit))
	if compare.above(most, s.actuallyToBePreempted) {
		allowed = resource.Diff(most, s.actuallyToBePreempted)
	}
	allowed = compare.lesser(allowed, r.totalAllowed)
	for _, app := range slices.Backward(s.apps) {
		if !compare.positive(allowed) || !compare.positive(app.used) {
			continue
		}
		spare := subtractNonNegative(resource.Diff(app.used, app.ideal), app.selected)
		spare = subtractNonNegative(spare, app.amUsed)
		if r.options.userLimitFirst {
			spare = subtractNonNegative(spare, r.minAllocation)
		}
		app.toBePreempted = compare.lesser(compare.greater(spare, resource.Vector{}), allowed)
		allowed = subtractNonNegative(allowed, app.toBePreempted)
	}

	for _, needing := range s.apps {
		if compare.positive(needing.toPreemptFromOthers) {
			for _, losing := range slices.Backward(s.apps) {
				r.matchDemand(needing, losing)
			}
		}
	}
}

func (a *App) amUsedOn(partition int) resource.Vector {
	if a.AM.Partition != partition {
		return resource.Vector{}
	}
	return a.AMCharge
}

func (r *round) usesFairOrder(s *queuePartition) bool {
	return s.queue.conf.FairOrder && r.options.userLimitFirst
}

// listApps is FifoIntraQueuePreemptionPlugin.createTempAppForResCalculation. It lists the
// apps in the order in which they get their ideals.
func (r *round) listApps(s *queuePartition, apps []App) {
	s.users = map[int]*userPartition{}
	for turn, app := range apps {
		user := s.users[app.Spec.User]
		if user == nil {
			user = &userPartition{}
			user.used, user.limit = s.queue.User(app.App, s.partition)
			s.users[app.Spec.User] = user
		}
		c := &appPartition{App: app, user: user, position: turn}
		am := app.amUsedOn(s.partition)
		if app.Active {
			user.amUsed.Add(&am)
			user.limit.Sub(&am)
		}
		if !app.AwaitsAM() {
			c.amUsed = app.amUsedOn(s.partition)
		}
		for _, container := range app.Containers {
			if container.Node.Partition == s.partition {
				c.used.Add(container.Size)
			}
		}
		for _, ask := range app.Asks {
			if ask.Partition == s.partition {
				c.pending.AddTimes(ask.Size, ask.Pending)
			}
		}
		s.apps = append(s.apps, c)
	}
	if !r.usesFairOrder(s) {
		slices.SortFunc(s.apps,
			func(a, b *appPartition) int { return cmp.Or(cmp.Compare(b.Priority, a.Priority), a.ID-b.ID) })
		return
	}
	// YARN passes them through a hash set, pending ones first, then a heap, then a tree.
	slices.SortStableFunc(s.apps, func(a, b *appPartition) int { return cmp.Compare(a.insertionOrder(), b.insertionOrder()) })
	java.SortByHash(s.apps, len(s.apps), func(c *appPartition) int32 { return c.AttemptHash() })
	java.HeapSort(s.apps, r.compareFairApps)
}

func (c *appPartition) insertionOrder() int {
	if c.Active {
		return math.MaxInt
	}
	return c.ID
}

// compareFairApps is IntraQueueCandidatesSelector.TAFairOrderingComparator. It prefers the user who holds
// least. It is not transitive between users who hold the same, so the result depends on the sorting algorithm.
func (r *round) compareFairApps(a, b *appPartition) int {
	switch {
	case a.user == b.user:
		return a.position - b.position
	case a.user.usedWithoutAMs() == b.user.usedWithoutAMs():
		return a.ID - b.ID
	case r.cluster.above(b.user.usedWithoutAMs(), a.user.usedWithoutAMs()):
		return -1
	}
	return 1
}

// assignAppIdeal is FifoIntraQueuePreemptionPlugin.calculateIdealAssignedResourcePerApp. It
// gives an app its ideal out of the pool, as far as its user's limit allows.
func (r *round) assignAppIdeal(c *appPartition, partition int, pool *resource.Vector) {
	compare, user := &r.cluster, c.user
	for _, container := range append(c.Reservations(), c.Containers...) {
		if r.selected[container] && container.Ask.Partition == partition {
			c.selected.Add(container.Size)
		}
	}
	user.selected.Add(&c.selected)
	if !compare.above(user.limit, user.ideal) {
		return
	}
	keeps := resource.Diff(resource.Diff(c.used, c.amUsed), c.selected)
	c.ideal = compare.lesser(*pool, compare.lesser(resource.Sum(keeps, c.pending), resource.Diff(user.limit, user.ideal)))
	user.ideal.Add(&c.ideal)
	if compare.above(c.ideal, keeps) {
		c.toPreemptFromOthers = resource.Diff(c.ideal, keeps)
	}
	*pool = subtractNonNegative(*pool, c.ideal)
}

// matchDemand is one step of FifoIntraQueuePreemptionPlugin.validateOutSameAppPriorityFromDemand.
// It has one app give up what another needs, if priorities and user limits allow that.
func (r *round) matchDemand(needing, losing *appPartition) {
	compare, user := &r.cluster, losing.user
	if !compare.positive(losing.toBePreempted) || !compare.above(losing.toBePreempted, losing.actuallyToBePreempted) ||
		needing.toPreemptFromOthers.IsZero() {
		return
	}
	spare := resource.Diff(losing.toBePreempted, losing.actuallyToBePreempted)
	overLimit := compare.above(user.usedWithoutAMs(), user.limit)
	switch {
	case user == needing.user:
		if losing.Priority >= needing.Priority {
			return
		}
	case !overLimit && r.options.userLimitFirst:
		return
	case overLimit && losing.Priority == needing.Priority:
		var over resource.Vector
		if !user.cutToLimit {
			over = resource.Diff(resource.Diff(user.usedWithoutAMs(), user.selected), user.limit)
		}
		if compare.above(spare, over) {
			spare, user.cutToLimit = over, true
		}
	}
	if compare.positive(spare) {
		amount := compare.lesser(needing.toPreemptFromOthers, spare)
		needing.toPreemptFromOthers.Sub(&amount)
		losing.actuallyToBePreempted.Add(&amount)
	}
}
