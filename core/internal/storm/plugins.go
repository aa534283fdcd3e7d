package storm

import (
	"maps"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/plugin"
	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// plugins is the state of a run that has any.
type plugins struct {
	plugin.Set
	// cluster is the state as the plugins were last told it.
	cluster policy.Cluster
	failure error

	// shareDueMs is when shares are next worked out though nothing has changed.
	shareDueMs int64
	users      map[string]*member
}

// member is a user, as the share plugin knows them.
type member struct {
	id    int
	share policy.Resources
	// usedSeconds runs up to sinceMs.
	used, usedSeconds room
	sinceMs           int64
}

// steering is what a placement plugin has last said of a topology.
type steering struct {
	chosen plugin.Choice
	// retryMs, unless it is zero, is when the plugin wants a topology that it declined offered again.
	retryMs int64
}

// Plug puts plugins in place of the scheduler's rules, from the first round on.
func (r *Run) Plug(set plugin.Set) {
	if set == (plugin.Set{}) {
		return
	}
	r.plugins = &plugins{Set: set, shareDueMs: Never, users: map[string]*member{}}
	c := &r.plugins.cluster
	c.Scheduler, c.Counted = scenario.Storm, firstGeneric+len(r.plan.generics)
	for kind := range c.Counted {
		c.Resources = append(c.Resources, r.plan.kindName(kind))
	}
}

func (r *Run) steered() bool { return r.plugins != nil && r.plugins.Placement != nil }
func (r *Run) sharing() bool { return r.plugins != nil && r.plugins.Share != nil }

func (r *Run) pluginFailure() error {
	if r.plugins == nil {
		return nil
	}
	return r.plugins.failure
}

// settle follows each call.
func (r *Run) settle(err error) (ok bool) {
	if r.spend(r.plugins.Work() * effortPerWork); err != nil {
		r.plugins.failure, r.done = err, true
	}
	return err == nil
}

func (r *Run) forPlugins(amounts room) policy.Resources {
	return slices.Clone(amounts[:r.plugins.cluster.Counted])
}

// dueIn returns the time at which a plugin is to be called though nothing has
// changed, or Never if that is too long after the last event or submission.
func (r *Run) dueIn(delayMs int64) int64 {
	if delayMs > r.plan.timeline[r.happened-1].atMs+plugin.MaxIdleMs-r.nowMs {
		return Never
	}
	return r.nowMs + delayMs
}

// awaitsPlugins reports whether time alone will lead to a call, so that rounds must go on.
func (r *Run) awaitsPlugins() bool {
	return r.plugins != nil && slices.ContainsFunc(r.topologies, func(t *topology) bool {
		return t.alive() && !t.scheduled() && (r.plugins.shareDueMs != Never || t.retryMs != 0)
	})
}

// skipsTurn reports whether a turn like the topology's last is left out. Under a
// placement plugin it always is, so that the plugin hears the same in either mode.
func (r *Run) skipsTurn(t *topology) bool {
	return !r.options.EveryRound && !r.steered() || r.steered() && (t.retryMs == 0 || t.retryMs > r.nowMs)
}

func (r *Run) memberOf(user string) *member {
	m := r.plugins.users[user]
	if m == nil {
		m = &member{id: len(r.plugins.users) + 1}
		r.plugins.users[user] = m
	}
	for i, amount := range m.used {
		m.usedSeconds[i] += float64(amount*float64(r.nowMs-m.sinceMs)) / 1000
	}
	m.sinceMs = r.nowMs
	return m
}

// heldBy sums what a user's topologies are assigned.
func (r *Run) heldBy(user string) (held room) {
	for _, t := range r.topologies {
		if t.user == user {
			held.add(&t.assigned)
		}
	}
	return held
}

// reshare opens a round in which some topology waits.
func (r *Run) reshare(stale bool) {
	p := r.plugins
	if !stale && r.nowMs < p.shareDueMs {
		return
	}
	p.shareDueMs = r.dueIn(p.Share.IntervalMs)
	demands, priorities := map[string]room{}, map[string]int{}
	for _, t := range r.topologies {
		if demand, seen := demands[t.user]; t.alive() {
			demand.add(new(t.requested()))
			// To Storm, a lower number is more urgent.
			if demands[t.user] = demand; !seen || -t.priority > priorities[t.user] {
				priorities[t.user] = -t.priority
			}
		}
	}
	var used, demand, usedSeconds room
	capacity, names := r.forPlugins(r.capacity), slices.Sorted(maps.Keys(demands))
	members := make([]policy.Member, 1, 1+len(names))
	for _, name := range names {
		m, wanted := r.memberOf(name), demands[name]
		for i := range wanted {
			wanted[i] = max(wanted[i], m.used[i])
		}
		used.add(&m.used)
		demand.add(&wanted)
		usedSeconds.add(&m.usedSeconds)
		members = append(members, policy.Member{
			ID: m.id, Name: name, IsUser: true, Weight: 1, Priority: priorities[name], Min: r.forPlugins(r.guaranteed(name)), Max: capacity,
			Used: r.forPlugins(m.used), Demand: r.forPlugins(wanted), UsedSeconds: r.forPlugins(m.usedSeconds),
		})
	}
	members[0] = policy.Member{
		Parent: -1, Name: "root", Weight: 1, Min: capacity, Max: capacity,
		Used: r.forPlugins(used), Demand: r.forPlugins(demand), UsedSeconds: r.forPlugins(usedSeconds),
	}
	cluster := p.cluster
	cluster.TimeMs, cluster.Total, cluster.Nodes, cluster.Changed = r.nowMs, capacity, nil, nil
	if shares, err := p.Share.Share(&cluster, members); r.settle(err) {
		for i, name := range names {
			p.users[name].share = slices.Clone(shares[1+i])
		}
	}
}

// scoreByShare is how much of their share a user would have claimed with their next topology.
func (r *Run) scoreByShare(user *claimant) float64 {
	claimed := user.claimed
	claimed.add(new(user.queue[0].requested()))
	return min(r.fullness(user.name, claimed), math.MaxFloat64/2)
}

// fullness measures against a plugin's share or, without one, the guarantee.
func (r *Run) fullness(user string, held room) float64 {
	if !r.sharing() {
		return plugin.Fullness(held[:], r.forPlugins(r.guaranteed(user)))
	}
	var share policy.Resources
	if m := r.plugins.users[user]; m != nil {
		share = m.share
	}
	return r.plugins.Share.Fullness(held[:], share)
}

func (r *Run) reportPlugins(result *report.Report) {
	if r.plugins == nil {
		return
	}
	result.Plugins = r.plugins.Report()
	for i, t := range r.topologies {
		result.Topologies[i].Placed = r.plugins.Placement.Describe(t.chosen)
	}
}
