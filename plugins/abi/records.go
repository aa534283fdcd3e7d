package abi

import "github.com/fairground-sim/fairground/core/policy"

func (w *writer) node(n *policy.Node) {
	w.int(n.ID)
	w.text(n.Name)
	w.text(n.Rack)
	w.text(n.Label)
	w.amounts(n.Capacity)
	w.amounts(n.Free)
	w.int(n.Containers)
}

// node updates a node whose ID has been read already.
func (r *reader) node(n *policy.Node, resources int) {
	n.Name, n.Rack, n.Label = r.text(n.Name), r.text(n.Rack), r.text(n.Label)
	n.Capacity, n.Free = r.amounts(resources, n.Capacity), r.amounts(resources, n.Free)
	n.Containers = r.int()
}

// ask leaves out Fullness, which changes when the rest does not.
func (w *writer) ask(a *policy.Ask) {
	w.amounts(a.Size)
	w.bool(a.AM)
	w.int(len(a.Hosts))
	for _, id := range a.Hosts {
		w.int(id)
	}
	w.texts(a.Racks)
	w.int(a.AppID)
	w.text(a.App)
	w.text(a.Stage)
	w.text(a.User)
	w.text(a.Queue)
	w.long(a.SubmitMs)
	w.long(a.Pending)
	w.long(a.DurationMs)
	w.amounts(a.Remaining)
}

func (r *reader) ask(a *policy.Ask, resources int) {
	a.Size, a.AM, a.Hosts = r.amounts(resources, a.Size), r.bool(), nil
	for range r.count(1) {
		a.Hosts = append(a.Hosts, r.int())
	}
	a.Racks, a.AppID = r.texts(), r.int()
	a.App, a.Stage, a.User, a.Queue = r.text(a.App), r.text(a.Stage), r.text(a.User), r.text(a.Queue)
	a.SubmitMs, a.Pending, a.DurationMs = r.long(), r.long(), r.long()
	a.Remaining = r.amounts(resources, a.Remaining)
}

// member leaves out Parent, which is an index into one call's list.
func (w *writer) member(m *policy.Member) {
	w.int(m.ID)
	w.text(m.Name)
	w.bool(m.IsUser)
	w.float(m.Weight)
	w.int(m.Priority)
	for _, amounts := range [...]policy.Resources{m.Min, m.Max, m.Used, m.Demand, m.UsedSeconds} {
		w.amounts(amounts)
	}
}

func (r *reader) member(m *policy.Member, resources int) {
	m.ID, m.Name, m.IsUser, m.Weight, m.Priority = r.int(), r.text(""), r.bool(), r.float(), r.int()
	for _, amounts := range [...]*policy.Resources{&m.Min, &m.Max, &m.Used, &m.Demand, &m.UsedSeconds} {
		*amounts = r.amounts(resources, nil)
	}
}

func (w *writer) answer(a *policy.Answer) {
	w.int(len(a.Choices))
	for _, choice := range a.Choices {
		w.int(choice.Index)
		w.float(choice.Score)
	}
	if len(a.Choices) == 0 {
		w.text(a.Reason)
		w.long(a.RetryMs)
	}
}

func (r *reader) answer() (a policy.Answer) {
	a.Choices = make([]policy.Choice, r.count(2))
	for i := range a.Choices {
		a.Choices[i] = policy.Choice{Index: r.int(), Score: r.float()}
	}
	if len(a.Choices) == 0 {
		return policy.Answer{Reason: r.text(""), RetryMs: r.long()}
	}
	return a
}
