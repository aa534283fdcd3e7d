package hooks

import (
	"maps"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/plugin"
	"github.com/fairground-sim/fairground/core/internal/storm/resources"
	"github.com/fairground-sim/fairground/core/policy"
)

// user is what the share plugin knows of one user.
type user struct {
	id    int
	share policy.Resources
	// usedSeconds sums used up to sinceMs.
	used, usedSeconds resources.Vector
	sinceMs           int64
}

// currentUser finds or adds a user, and brings their usedSeconds up to now.
func (h *Hooks) currentUser(name string) *user {
	u := h.users[name]
	if u == nil {
		u = &user{id: len(h.users) + 1}
		h.users[name] = u
	}
	for kind, amount := range u.used {
		u.usedSeconds[kind] += float64(amount*float64(h.state.NowMs-u.sinceMs)) / 1000
	}
	u.sinceMs = h.state.NowMs
	return u
}

// UsageChanged must follow each change to the assignment of a user's topology.
func (h *Hooks) UsageChanged(name string) {
	if h.Share != nil {
		h.currentUser(name).used = h.state.AssignedTo(name)
	}
}

// UpdateShares calls the share plugin, if the cluster has changed or the plugin's interval has passed.
func (h *Hooks) UpdateShares(changed bool) {
	if h.Share == nil || !changed && h.state.NowMs < h.shareDueMs {
		return
	}
	h.shareDueMs = h.dueAfter(h.Share.IntervalMs)
	members := h.members()
	view := h.view
	view.TimeMs, view.Total, view.Nodes, view.Changed = h.state.NowMs, h.Amounts(h.state.Capacity), nil, nil
	shares, err := h.Share.Share(&view, members)
	if !h.afterCall(err) {
		return
	}
	for i, member := range members {
		if member.IsUser {
			h.users[member.Name].share = slices.Clone(shares[i])
		}
	}
}

// members lists the root, and then by name the users that have a topology alive.
func (h *Hooks) members() []policy.Member {
	demands, priorities := map[string]resources.Vector{}, map[string]int{}
	for _, t := range h.state.Topologies {
		if !t.Alive() {
			continue
		}
		demand, seen := demands[t.User]
		demand.Add(new(t.Requested()))
		demands[t.User] = demand
		// A lower number is more urgent to Storm, and a higher one to a plugin.
		if !seen || -t.Priority > priorities[t.User] {
			priorities[t.User] = -t.Priority
		}
	}
	var allUsed, allDemand, allUsedSeconds resources.Vector
	capacity := h.Amounts(h.state.Capacity)
	members := make([]policy.Member, 1, 1+len(demands))
	for _, name := range slices.Sorted(maps.Keys(demands)) {
		u, demand := h.currentUser(name), demands[name]
		for kind := range demand {
			demand[kind] = max(demand[kind], u.used[kind])
		}
		allUsed.Add(&u.used)
		allDemand.Add(&demand)
		allUsedSeconds.Add(&u.usedSeconds)
		members = append(members, policy.Member{
			ID: u.id, Name: name, IsUser: true, Weight: 1, Priority: priorities[name],
			Min: h.Amounts(h.state.GuaranteeOf(name)), Max: capacity,
			Used: h.Amounts(u.used), Demand: h.Amounts(demand), UsedSeconds: h.Amounts(u.usedSeconds),
		})
	}
	members[0] = policy.Member{
		Parent: -1, Name: "root", Weight: 1, Min: capacity, Max: capacity,
		Used: h.Amounts(allUsed), Demand: h.Amounts(allDemand), UsedSeconds: h.Amounts(allUsedSeconds),
	}
	return members
}

// Fullness divides what a user holds by their share. Without a share plugin, it divides by their guarantee.
func (h *Hooks) Fullness(name string, held resources.Vector) float64 {
	if h.Share == nil {
		return plugin.Fullness(held[:], h.Amounts(h.state.GuaranteeOf(name)))
	}
	var share policy.Resources
	if h.users[name] != nil {
		share = h.users[name].share
	}
	return h.Share.Fullness(held[:], share)
}
