package hooks

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/plugin"
	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/policy"
)

// memberTable holds the queues and users among which the share plugin divides the cluster.
type memberTable struct {
	// entries is indexed by a queue's ID, and then by partition.
	entries  [][]*member
	count    int
	calledMs int64
}

// member is a queue, or a user in a leaf, on one partition.
type member struct {
	id    int
	share policy.Resources
	// users is sorted by user.
	users []*member

	// The fields below are used only for a user. A queue's figures are in its cluster.Usage.
	user          int
	used, pending resource.Vector
	usedOverTime  record.Integral
}

func (m *member) usedArea(i int, timeMs int64) float64 { return m.usedOverTime.At(&m.used, i, timeMs) }

func (t *memberTable) newMember() *member {
	t.count++
	return &member{id: t.count - 1}
}

// find returns an empty member for a queue that the plugin has not been told of. It does not add one, because the IDs
// would then depend on which apps were explained.
func (t *memberTable) find(q *cluster.Queue, partition int) *member {
	if q == nil || q.ID >= len(t.entries) || t.entries[q.ID] == nil {
		return &member{}
	}
	return t.entries[q.ID][partition]
}

func (t *memberTable) memberOf(q *cluster.Queue, partition int) *member {
	for q.ID >= len(t.entries) {
		t.entries = append(t.entries, nil)
	}
	for len(t.entries[q.ID]) < len(q.Usage) {
		t.entries[q.ID] = append(t.entries[q.ID], t.newMember())
	}
	return t.entries[q.ID][partition]
}

// findUser looks among a leaf's users.
func (m *member) findUser(user int) (int, bool) {
	return slices.BinarySearchFunc(m.users, user, func(u *member, user int) int { return u.user - user })
}

// UsageChanged keeps each user's usage in step with the queues'.
func (h *Hooks) UsageChanged(app *cluster.App, partition int, size *resource.Vector, e cluster.Delta) {
	if e.Used != 0 || e.Reserved != 0 {
		h.usageChanges++
	}
	if h.Share == nil {
		return
	}
	leaf := h.members.memberOf(app.Queue, partition)
	i, found := leaf.findUser(app.Spec.User)
	if !found {
		leaf.users = slices.Insert(leaf.users, i, h.members.newMember())
		leaf.users[i].user = app.Spec.User
	}
	u := leaf.users[i]
	u.usedOverTime.Accrue(&u.used, h.state.NowMs, len(h.state.Spec.Types))
	u.used.AddTimes(size, e.Used)
	u.pending.AddTimes(size, e.Pending)
}

// Tick calls the share plugin if anything has changed, or if some app waits. A skipped tick would therefore have made
// no call.
func (h *Hooks) Tick() (waitsOnTime bool) {
	isWaiting := func(usage cluster.Usage) bool { return !usage.Pending.IsZero() }
	if h.state.ChangedMs < h.members.calledMs &&
		(h.state.NowMs-h.state.ChangedMs > plugin.MaxIdleMs || !slices.ContainsFunc(h.state.Root.Usage, isWaiting)) {
		return false
	}
	h.Reshare()
	return true
}

// Reshare calls the share plugin.
func (h *Hooks) Reshare() {
	call := shareCall{Hooks: h}
	for partition := range h.state.Partitions {
		call.addQueue(h.state.Root, partition, -1)
	}
	h.members.calledMs = h.state.NowMs
	sent := *h.snapshot()
	sent.Nodes = nil
	shares, err := h.Share.Share(&sent, call.listed)
	if err != nil {
		h.fail(err)
		return
	}
	changed := call.dropped
	for i, member := range call.entries {
		changed = changed || !slices.Equal(member.share, shares[i])
		member.share = append(member.share[:0], shares[i]...)
	}
	if changed {
		h.scheduler.SharesChanged()
		h.host.SharesChanged()
	}
}

// shareCall gathers the members for one call. listed has what the plugin is sent, and entries has the table's entry
// for each.
type shareCall struct {
	*Hooks
	listed  []policy.Member
	entries []*member
	// dropped says that a user who had a share has left.
	dropped bool
}

func (c *shareCall) add(
	member *member, m policy.Member, used, pending *resource.Vector, usedArea func(i int, timeMs int64) float64,
) {
	m.ID, m.Used, m.Demand = member.id, c.amounts(used), c.amounts(new(resource.Sum(*used, *pending)))
	m.UsedSeconds = make(policy.Resources, len(m.Used))
	for i := range m.UsedSeconds {
		m.UsedSeconds[i] = usedArea(i, c.state.NowMs) / 1000
	}
	c.listed, c.entries = append(c.listed, m), append(c.entries, member)
}

func (c *shareCall) addQueue(q *cluster.Queue, partition, parent int) {
	usage, own, index := &q.Usage[partition], c.members.memberOf(q, partition), len(c.listed)
	m := policy.Member{Parent: parent, Name: q.Path, Min: c.amounts(&usage.Guaranteed), Max: c.amounts(&usage.Max)}
	m.Weight, m.Priority = c.scheduler.WeightAndPriority(q, partition)
	if parent < 0 {
		m.Max = c.amounts(&c.state.Partitions[partition])
	}
	c.add(own, m, &usage.Used, &usage.Pending, usage.UsedArea)
	for _, child := range q.Children {
		c.addQueue(child, partition, index)
	}
	for _, u := range own.users {
		if u.used.IsZero() && u.pending.IsZero() {
			c.dropped, u.share = c.dropped || u.share != nil, nil
			continue
		}
		name := c.state.Spec.Users[u.user].Name
		c.add(u, policy.Member{
			Parent: index, Name: name, IsUser: true, Weight: c.scheduler.UserWeight(q, name),
			Min: make(policy.Resources, len(m.Min)), Max: m.Max,
		}, &u.used, &u.pending, u.usedArea)
	}
}

func (h *Hooks) fullness(used *resource.Vector, share policy.Resources) float64 {
	var amounts [resource.MaxTypes]float64
	held := h.setAmounts(amounts[:0], used)
	// A member that holds nothing yet will need both memory and CPU, so neither counts as exactly zero.
	held[policy.Memory] = max(held[policy.Memory], math.SmallestNonzeroFloat64)
	held[policy.CPU] = max(held[policy.CPU], math.SmallestNonzeroFloat64)
	return h.Share.Fullness(held, share[:min(len(share), h.sent.Counted)])
}

// Fullness is a queue's use divided by the share that the plugin gave it. The queue with the lower value is served
// first. It is zero without a share plugin.
func (h *Hooks) Fullness(q *cluster.Queue, partition int) float64 {
	if !h.HasShare() || q == nil {
		return 0
	}
	return h.fullness(&q.Usage[partition].Used, h.members.find(q, partition).share)
}

// ShareOf is what the share plugin gave a queue.
func (h *Hooks) ShareOf(q *cluster.Queue, partition int) resource.Vector {
	return wholeAmounts(h.members.find(q, partition).share)
}

// UserShare is what the share plugin gave an app's user in its leaf.
func (h *Hooks) UserShare(app *cluster.App, partition int) resource.Vector {
	return wholeAmounts(h.userMember(app, partition).share)
}

func (h *Hooks) userMember(app *cluster.App, partition int) *member {
	leaf := h.members.find(app.Queue, partition)
	i, found := leaf.findUser(app.Spec.User)
	if found {
		return leaf.users[i]
	}
	return &member{}
}

func wholeAmounts(share policy.Resources) (v resource.Vector) {
	for i, amount := range share {
		v[i] = int64(math.Round(amount))
	}
	return v
}

// ByUserShare returns a leaf's apps with those of the least full user first, and otherwise in their order.
func ByUserShare[A any](h *Hooks, apps []A, partition int, appOf func(A) *cluster.App) []A {
	if len(apps) < 2 || len(h.members.find(appOf(apps[0]).Queue, partition).users) < 2 {
		return apps
	}
	type ranked struct {
		app      A
		fullness float64
	}
	ranking := make([]ranked, len(apps))
	for i, a := range apps {
		u := h.userMember(appOf(a), partition)
		ranking[i] = ranked{a, h.fullness(&u.used, u.share)}
	}
	slices.SortStableFunc(ranking, func(a, b ranked) int { return cmp.Compare(a.fullness, b.fullness) })
	sorted := make([]A, len(apps))
	for i := range ranking {
		sorted[i] = ranking[i].app
	}
	return sorted
}
