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

// memberTable holds the share plugin's members.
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

	// The rest is a user's; a queue has its Usage.
	user          int
	used, pending resource.Vector
	usedOverTime  record.Integral
}

func (u *member) usedArea(i int, timeMs int64) float64 { return u.usedOverTime.At(&u.used, i, timeMs) }

func (l *memberTable) newMember() *member {
	l.count++
	return &member{id: l.count - 1}
}

// find returns an empty member for a queue of which the plugin has not heard. It makes
// none, as IDs would then depend on who asked why.
func (l *memberTable) find(q *cluster.Queue, partition int) *member {
	if q == nil || q.ID >= len(l.entries) || l.entries[q.ID] == nil {
		return &member{}
	}
	return l.entries[q.ID][partition]
}

func (l *memberTable) memberOf(q *cluster.Queue, partition int) *member {
	for q.ID >= len(l.entries) {
		l.entries = append(l.entries, nil)
	}
	for len(l.entries[q.ID]) < len(q.Usage) {
		l.entries[q.ID] = append(l.entries[q.ID], l.newMember())
	}
	return l.entries[q.ID][partition]
}

func (leaf *member) findUser(user int) (int, bool) {
	return slices.BinarySearchFunc(leaf.users, user, func(u *member, user int) int { return u.user - user })
}

// UsageChanged follows each change to the queues' usage.
func (h *Hooks) UsageChanged(app *cluster.App, partition int, size *resource.Vector, e cluster.Delta) {
	if e.Used != 0 || e.Reserved != 0 {
		h.moves++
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
	u.usedOverTime.Accrue(&u.used, h.state.NowMs, len(h.state.Plan.Types))
	u.used.AddTimes(size, e.Used)
	u.pending.AddTimes(size, e.Pending)
}

// Tick calls the plugin if anything has changed, or if somebody waits. So a
// tick that is skipped is one that would make no call.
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
	told := *h.snapshot()
	told.Nodes = nil
	shares, err := h.Share.Share(&told, call.listed)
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
		h.scheduler.Reshared()
		h.host.SharesChanged()
	}
}

// shareCall lists the members for one call, each beside its member.
type shareCall struct {
	*Hooks
	listed  []policy.Member
	entries []*member
	// dropped says that a user who had a share has left.
	dropped bool
}

func (r *shareCall) add(member *member, m policy.Member, used, pending *resource.Vector, usedArea func(i int, timeMs int64) float64) {
	m.ID, m.Used, m.Demand = member.id, r.amounts(used), r.amounts(new(resource.Sum(*used, *pending)))
	m.UsedSeconds = make(policy.Resources, len(m.Used))
	for i := range m.UsedSeconds {
		m.UsedSeconds[i] = usedArea(i, r.state.NowMs) / 1000
	}
	r.listed, r.entries = append(r.listed, m), append(r.entries, member)
}

func (r *shareCall) addQueue(q *cluster.Queue, partition, parent int) {
	usage, own, index := &q.Usage[partition], r.members.memberOf(q, partition), len(r.listed)
	m := policy.Member{Parent: parent, Name: q.Path, Min: r.amounts(&usage.Guaranteed), Max: r.amounts(&usage.Max)}
	if m.Weight, m.Priority = r.scheduler.Claim(q, partition); parent < 0 {
		m.Max = r.amounts(&r.state.Partitions[partition])
	}
	r.add(own, m, &usage.Used, &usage.Pending, usage.UsedArea)
	for _, child := range q.Children {
		r.addQueue(child, partition, index)
	}
	for _, u := range own.users {
		if u.used.IsZero() && u.pending.IsZero() {
			r.dropped, u.share = r.dropped || u.share != nil, nil
			continue
		}
		name := r.state.Plan.Users[u.user].Name
		r.add(u, policy.Member{
			Parent: index, Name: name, IsUser: true, Weight: r.scheduler.UserWeight(q, name),
			Min: make(policy.Resources, len(m.Min)), Max: m.Max,
		}, &u.used, &u.pending, u.usedArea)
	}
}

func (h *Hooks) fullness(used *resource.Vector, share policy.Resources) float64 {
	var amounts [resource.MaxTypes]float64
	held := h.setAmounts(amounts[:0], used)
	// Whoever holds nothing yet will need both of these.
	held[policy.Memory], held[policy.CPU] = max(held[policy.Memory], math.SmallestNonzeroFloat64), max(held[policy.CPU], math.SmallestNonzeroFloat64)
	return h.Share.Fullness(held, share[:min(len(share), h.told.Counted)])
}

// Fullness is a queue's use over the share that the plugin gave it: the lower
// goes first. Without such a plugin it is zero.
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
	if i, found := leaf.findUser(app.Spec.User); found {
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
	line := make([]ranked, len(apps))
	for i, a := range apps {
		u := h.userMember(appOf(a), partition)
		line[i] = ranked{a, h.fullness(&u.used, u.share)}
	}
	slices.SortStableFunc(line, func(a, b ranked) int { return cmp.Compare(a.fullness, b.fullness) })
	sorted := make([]A, len(apps))
	for i := range line {
		sorted[i] = line[i].app
	}
	return sorted
}
