package nimbus

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
	"github.com/fairground-sim/fairground/core/internal/storm/config"
	"github.com/fairground-sim/fairground/core/internal/storm/resources"
)

// simulatedUser is a user while the topologies are being ordered (DefaultSchedulingPriorityStrategy.SimulatedUser).
type simulatedUser struct {
	name       string
	guaranteed resources.Vector
	// topologies holds those that are not yet in the order, and assigned sums those that are.
	topologies []*cluster.Topology
	assigned   resources.Vector
	// newestFirst says that the FIFO strategy has sorted the topologies by age.
	newestFirst bool
}

// orderTopologies follows DefaultSchedulingPriorityStrategy.getOrderedTopologies. It orders all the
// topologies that are alive, running or not. It pretends that the cluster is empty, and again
// and again schedules the next topology of the user with the lowest score.
func (r *Run) orderTopologies() (order []*cluster.Topology) {
	users, available := r.simulatedUsers(), r.Cluster.Capacity
	byScore := func(a, b *simulatedUser) int { return java.Compare(r.score(a, &available), r.score(b, &available)) }
	for len(users) > 0 {
		java.Sort(users, byScore)
		r.Cluster.Spend(len(users) * cluster.EffortPerSortedItem)
		first := users[0]
		if len(first.topologies) == 0 {
			users = users[1:]
			continue
		}
		// Under the FIFO strategy, computing the score can change which topology is next.
		r.score(first, &available)
		next := first.topologies[0]
		first.topologies, order = first.topologies[1:], append(order, next)
		for kind, amount := range next.Requested() {
			first.assigned[kind] += amount
			available[kind] -= amount
		}
	}
	return order
}

// simulatedUsers lists the users in the order of Storm's HashMap of them, which breaks ties (ResourceAwareScheduler.getUsers).
func (r *Run) simulatedUsers() (users []*simulatedUser) {
	idHash := func(t *cluster.Topology) int32 { return java.StringHash(t.ID) }
	alive := slices.DeleteFunc(slices.Clone(r.Cluster.Topologies), func(t *cluster.Topology) bool { return !t.Alive() })
	alive = java.MapOrder(alive, java.DefaultCapacity, idHash)
	alive = java.MapOrder(alive, java.PutAllCapacity(len(alive)), idHash)
	byName := map[string]*simulatedUser{}
	for _, t := range alive {
		user := byName[t.User]
		if user == nil {
			user = &simulatedUser{name: t.User, guaranteed: r.Cluster.GuaranteeOf(t.User)}
			byName[t.User], users = user, append(users, user)
		}
		user.topologies = append(user.topologies, t)
	}
	for _, user := range users {
		slices.SortFunc(user.topologies, r.byPriorityThenOldest)
	}
	r.Cluster.Spend(len(alive) * cluster.EffortPerWorker)
	return java.MapOrder(users, java.DefaultCapacity, func(u *simulatedUser) int32 { return java.StringHash(u.name) })
}

// byPriorityThenOldest is TopologyByPriorityAndSubmissionTimeComparator.
func (r *Run) byPriorityThenOldest(a, b *cluster.Topology) int {
	order := cmp.Or(a.Priority-b.Priority, r.uptime(b)-r.uptime(a))
	if order != 0 {
		return order
	}
	return java.CompareUTF16(a.ID, b.ID)
}

// byNewest is the FIFO strategy's TopologyBySubmissionTimeComparator.
func (r *Run) byNewest(a, b *cluster.Topology) int {
	order := r.uptime(a) - r.uptime(b)
	if order != 0 {
		return order
	}
	return java.CompareUTF16(a.ID, b.ID)
}

// uptime is in whole seconds (TopologyDetails.getUpTime).
func (r *Run) uptime(t *cluster.Topology) int { return int(r.Now()/1000 - t.SubmitMs/1000) }

// score follows SimulatedUser.getScore. It is how far the user's next topology would take them over
// their guarantee, as a share of what is available. The resource with the highest share decides.
// GenericResourceAwareSchedulingPriorityStrategy also counts the generic resources.
func (r *Run) score(user *simulatedUser, available *resources.Vector) float64 {
	if len(user.topologies) == 0 {
		return math.MaxFloat64
	}
	if r.Hooks.Share != nil {
		return r.pluginScore(user)
	}
	score, request := math.Inf(-1), user.topologies[0].Requested()
	for kind := range r.Cluster.PriorityKinds() {
		if available[kind] <= 0 {
			score = math.MaxFloat64
			break
		}
		score = max(score, (user.assigned[kind]+request[kind]-user.guaranteed[kind])/available[kind])
	}
	if r.Cluster.Setup.PriorityStrategy == config.FIFOPriority && score >= 0 {
		return r.fifoScore(user)
	}
	return score
}

// fifoScore follows FIFOSchedulingPriorityStrategy for a user at or over their guarantee.
// Their newest topology goes first, and their topologies stay in that order for the round.
func (r *Run) fifoScore(user *simulatedUser) float64 {
	if !user.newestFirst {
		slices.SortFunc(user.topologies, r.byNewest)
		user.newestFirst = true
	}
	return float64(r.uptime(user.topologies[0]))
}

// pluginScore is the part of the plugin's share that a user would hold with their next topology.
// It stays below the score of a user who has no topology left.
func (r *Run) pluginScore(user *simulatedUser) float64 {
	assigned := user.assigned
	assigned.Add(new(user.topologies[0].Requested()))
	return min(r.Hooks.Fullness(user.name, assigned), math.MaxFloat64/2)
}
