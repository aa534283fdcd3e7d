package preemption

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
)

// claim is an app's standing among those of its leaf, on one partition.
type claim struct {
	App
	user *claimant
	// turn is the app's place in the leaf's own order.
	turn int

	used, master, pending resource.Vector
	// picked is what other selectors have taken already.
	picked resource.Vector
	// ideal leaves out the AM. An app is short of it, or has some to spare, of which it pays debt.
	ideal, short, spare, debt resource.Vector
}

// claimant is one of the leaf's users. The limit leaves out the user's AMs.
type claimant struct {
	used, masters, limit, picked, ideal resource.Vector
	// cutToLimit says that one app has been charged with all that the user is over the limit.
	cutToLimit bool
}

func (u *claimant) tasks() resource.Vector { return resource.Diff(u.used, u.masters) }

// weighClaims works out what each of a leaf's apps owes the others.
func (r *round) weighClaims(s *stake) {
	apps := s.queue.Apps()
	if len(apps) == 1 {
		return
	}
	g, pool := &r.cluster, resource.Diff(s.used, s.debt)
	r.listClaims(s, apps)
	for _, claim := range s.claims {
		if claim.Active {
			pool = resource.Diff(pool, claim.masterOn(s.partition))
		}
	}
	for _, claim := range s.claims {
		if g.positive(pool) && (!r.options.withinConservative || !g.exhausted(pool)) {
			r.grant(claim, s.partition, &pool)
		}
	}
	if r.ranksByUse(s) {
		s.claims = java.TreeOrder(s.claims, func(a, b *claim) int { return r.compareFairClaims(b, a) })
		slices.Reverse(s.claims)
	}

	var allowance resource.Vector
	if most := yarn.Scale(&s.guaranteed, float64(r.options.withinLimit)); g.above(most, s.debt) {
		allowance = resource.Diff(most, s.debt)
	}
	allowance = g.lesser(allowance, r.budget)
	for _, claim := range slices.Backward(s.claims) {
		if !g.positive(allowance) || !g.positive(claim.used) {
			continue
		}
		spare := less(less(resource.Diff(claim.used, claim.ideal), claim.picked), claim.master)
		if r.options.userLimitFirst {
			spare = less(spare, r.minAllocation)
		}
		claim.spare = g.lesser(g.greater(spare, resource.Vector{}), allowance)
		allowance = less(allowance, claim.spare)
	}

	for _, taker := range s.claims {
		if g.positive(taker.short) {
			for _, giver := range slices.Backward(s.claims) {
				r.transfer(taker, giver)
			}
		}
	}
}

func (a *App) masterOn(partition int) resource.Vector {
	if a.AM.Partition != partition {
		return resource.Vector{}
	}
	return a.AMCharge
}

func (r *round) ranksByUse(s *stake) bool { return s.queue.conf.FairOrder && r.options.userLimitFirst }

// listClaims lists the apps, the most deserving first.
func (r *round) listClaims(s *stake, apps []App) {
	s.users = map[int]*claimant{}
	for turn, app := range apps {
		user := s.users[app.Spec.User]
		if user == nil {
			user = &claimant{}
			user.used, user.limit = s.queue.User(app.App, s.partition)
			s.users[app.Spec.User] = user
		}
		c := &claim{App: app, user: user, turn: turn}
		if master := app.masterOn(s.partition); app.Active {
			user.masters.Add(&master)
			user.limit.Sub(&master)
		}
		if !app.AwaitsAM() {
			c.master = app.masterOn(s.partition)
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
		s.claims = append(s.claims, c)
	}
	if !r.ranksByUse(s) {
		slices.SortFunc(s.claims, func(a, b *claim) int { return cmp.Or(cmp.Compare(b.Priority, a.Priority), a.ID-b.ID) })
		return
	}
	// YARN passes them through a hash set, pending ones first, then a heap, then a tree.
	slices.SortStableFunc(s.claims, func(a, b *claim) int { return cmp.Compare(a.arrival(), b.arrival()) })
	java.SortByHash(s.claims, len(s.claims), func(c *claim) int32 { return c.AttemptHash() })
	java.HeapSort(s.claims, r.compareFairClaims)
}

func (c *claim) arrival() int {
	if c.Active {
		return math.MaxInt
	}
	return c.ID
}

// compareFairClaims prefers the user who holds least. Between users who hold the
// same it is not transitive, so the way of sorting shows.
func (r *round) compareFairClaims(a, b *claim) int {
	switch {
	case a.user == b.user:
		return a.turn - b.turn
	case a.user.tasks() == b.user.tasks():
		return a.ID - b.ID
	case r.cluster.above(b.user.tasks(), a.user.tasks()):
		return -1
	}
	return 1
}

// grant gives an app its ideal out of the pool, as far as its user's limit allows.
func (r *round) grant(c *claim, partition int, pool *resource.Vector) {
	g, user := &r.cluster, c.user
	for _, container := range append(c.Reservations(), c.Containers...) {
		if r.picked[container] && container.Ask.Partition == partition {
			c.picked.Add(container.Size)
		}
	}
	if user.picked.Add(&c.picked); !g.above(user.limit, user.ideal) {
		return
	}
	keeps := resource.Diff(resource.Diff(c.used, c.master), c.picked)
	c.ideal = g.lesser(*pool, g.lesser(resource.Sum(keeps, c.pending), resource.Diff(user.limit, user.ideal)))
	if user.ideal.Add(&c.ideal); g.above(c.ideal, keeps) {
		c.short = resource.Diff(c.ideal, keeps)
	}
	*pool = less(*pool, c.ideal)
}

// transfer charges one app with what another is short of, if it may.
func (r *round) transfer(taker, giver *claim) {
	g, user := &r.cluster, giver.user
	if !g.positive(giver.spare) || !g.above(giver.spare, giver.debt) || taker.short.IsZero() {
		return
	}
	spare := resource.Diff(giver.spare, giver.debt)
	switch overLimit := g.above(user.tasks(), user.limit); {
	case user == taker.user:
		if giver.Priority >= taker.Priority {
			return
		}
	case !overLimit && r.options.userLimitFirst:
		return
	case overLimit && giver.Priority == taker.Priority:
		var over resource.Vector
		if !user.cutToLimit {
			over = resource.Diff(resource.Diff(user.tasks(), user.picked), user.limit)
		}
		if g.above(spare, over) {
			spare, user.cutToLimit = over, true
		}
	}
	if g.positive(spare) {
		amount := g.lesser(taker.short, spare)
		taker.short.Sub(&amount)
		giver.debt.Add(&amount)
	}
}
