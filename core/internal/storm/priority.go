package storm

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
)

// claimant is a user while the topologies are being ordered.
type claimant struct {
	name       string
	guaranteed room
	// queue holds the topologies that are not yet in order, and claimed sums those that are.
	queue   []*topology
	claimed room
	byAge   bool
}

// prioritise orders all the topologies that are alive, running or not. It plays at
// handing out the empty cluster, each time to the user with the lowest score.
func (r *Run) prioritise() (order []*topology) {
	users, left := r.claimants(), r.capacity
	compare := func(a, b *claimant) int { return java.Compare(r.score(a, &left), r.score(b, &left)) }
	for len(users) > 0 {
		java.Sort(users, compare)
		r.spend(len(users) * costPerRank)
		first := users[0]
		if len(first.queue) == 0 {
			users = users[1:]
			continue
		}
		r.score(first, &left) // which may change the head of its queue
		next := first.queue[0]
		first.queue, order = first.queue[1:], append(order, next)
		for i, amount := range next.requested() {
			first.claimed[i] += amount
			left[i] -= amount
		}
	}
	return order
}

// claimants lists the users in the order of Storm's table of them, which settles ties.
func (r *Run) claimants() (users []*claimant) {
	alive := slices.DeleteFunc(slices.Clone(r.topologies), func(t *topology) bool { return !t.alive() })
	byID := func(t *topology) int32 { return java.StringHash(t.id) }
	byName := map[string]*claimant{}
	for _, t := range java.MapOrder(java.MapOrder(alive, java.DefaultCapacity, byID), java.PutAllCapacity(len(alive)), byID) {
		if byName[t.user] == nil {
			byName[t.user] = &claimant{name: t.user, guaranteed: r.guaranteed(t.user)}
			users = append(users, byName[t.user])
		}
		byName[t.user].queue = append(byName[t.user].queue, t)
	}
	for _, user := range users {
		slices.SortFunc(user.queue, func(a, b *topology) int {
			if order := cmp.Or(a.priority-b.priority, r.uptime(b)-r.uptime(a)); order != 0 {
				return order
			}
			return java.CompareUTF16(a.id, b.id)
		})
	}
	r.spend(len(alive) * costPerWorker)
	return java.MapOrder(users, java.DefaultCapacity, func(c *claimant) int32 { return java.StringHash(c.name) })
}

func (r *Run) guaranteed(user string) (guaranteed room) {
	for i := range firstGeneric + r.generics {
		guaranteed[i] = r.plan.guarantees[user][r.plan.kindName(i)]
	}
	return guaranteed
}

// uptime is in whole seconds, as Nimbus counts it.
func (r *Run) uptime(t *topology) int { return int(r.nowMs/1000 - t.atMs/1000) }

// score is how far a user's next topology would go over their guarantee, as a
// share of what is left of the cluster.
func (r *Run) score(user *claimant, left *room) float64 {
	if len(user.queue) == 0 {
		return math.MaxFloat64
	}
	if r.sharing() {
		return r.scoreByShare(user)
	}
	kinds := firstGeneric
	if r.plan.priorityRule == byGenericGuarantee {
		kinds += r.generics
	}
	score, request := math.Inf(-1), user.queue[0].requested()
	for i := range kinds {
		if left[i] <= 0 {
			score = math.MaxFloat64
			break
		}
		score = max(score, (user.claimed[i]+request[i]-user.guaranteed[i])/left[i])
	}
	if r.plan.priorityRule != byAge || score < 0 {
		return score
	}
	// From the guarantee up, the newest goes first, and the user's queue stays in that order.
	newestFirst := func(a, b *topology) int {
		if order := r.uptime(a) - r.uptime(b); order != 0 {
			return order
		}
		return java.CompareUTF16(a.id, b.id)
	}
	if !user.byAge {
		slices.SortFunc(user.queue, newestFirst)
		user.byAge = true
	}
	return float64(r.uptime(user.queue[0]))
}
