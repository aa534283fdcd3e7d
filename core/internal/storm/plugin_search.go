package storm

import (
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/plugin"
	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/report"
)

// steeredSearch is a search in which a plugin chooses each executor's node. It never backtracks.
type steeredSearch struct {
	*search
	// touched lists the node of each executor so far. Each component's legal nodes have seen the start of it.
	touched []*node
	legal   map[*component]*legalNodes
	// pending counts each component's executors that have no worker, and remaining sums them all.
	pending   []int64
	remaining room
	// ownNodes are those on which the topology has a worker.
	ownNodes map[*node]bool
	fullness float64
}

type legalNodes struct {
	set  policy.NodeSet
	seen int
}

// attemptSteered is the end of attempt under a placement plugin. A decline is no
// shortage, so it evicts nothing.
func (u *turn) attemptSteered() (v verdict, started []*worker, ended outcome) {
	r, t := u.run, u.topology
	s := &steeredSearch{
		search: r.newSearch(t), legal: map[*component]*legalNodes{}, pending: make([]int64, len(t.components)),
		remaining: t.waiting, ownNodes: map[*node]bool{}, fullness: min(r.fullness(t.user, r.heldBy(t.user)), plugin.MaxFullness),
	}
	for _, id := range s.order {
		s.pending[t.componentOf(id).index]++
	}
	for _, w := range t.workers {
		s.ownNodes[w.node] = true
	}
	before, name := t.chosen, "plugin "+r.plugins.Placement.Name
	v, ended = s.placeAll()
	if v.status = "Running - Fully Scheduled by " + name; ended != success {
		t.chosen, v.status = before, fmt.Sprintf("Cannot schedule by %s (%d of %d executors scheduled)", name, s.index, len(s.order))
	}
	return v, s.finish(), ended
}

func (s *steeredSearch) placeAll() (verdict, outcome) {
	r, t := s.run, s.topology
	// Evictions and failed searches may have changed any node since the last call.
	for changed := r.nodes; s.index < len(s.order); s.index++ {
		c := t.componentOf(s.order[s.index])
		for placed := s.isBound(s.index); !placed; {
			legal := s.legalFor(c)
			if legal.Len() == 0 {
				return s.explainNoNode(), shortage
			}
			answer, err := r.plugins.Placement.Place(r.tellOf(changed), s.describe(c), *legal, 1)
			if !r.settle(err) {
				return verdict{}, hopeless
			}
			if len(answer.Choices) == 0 {
				if due := r.dueIn(answer.RetryMs); answer.RetryMs > 0 && due != Never {
					t.retryMs = due
				}
				return because(report.PluginDeclined, "for an executor of %s, %s", c.name, r.plugins.Placement.Declined(legal.Len(), answer.Reason)), hopeless
			}
			n := r.nodes[answer.Choices[0].Index]
			t.chosen, changed = plugin.Choice{Node: n.name, Candidates: legal.Len(), Score: answer.Choices[0].Score}, []*node{n}
			if placed = s.placeOn(n, new(int)); placed {
				s.noteUsed(n)
			} else {
				legal.Set(n.index, false) // a sum rounded otherwise for this executor than for the last
			}
		}
		s.pending[c.index]--
		s.remaining.take(new(c.load.room()))
	}
	return verdict{}, success
}

func (s *steeredSearch) noteUsed(n *node) {
	s.touched = append(s.touched, n)
	if !s.ownNodes[n] {
		if s.ownNodes[n] = true; s.topology.strategy.roundRobin && len(s.ownNodes) == s.topology.maxNodes {
			clear(s.legal)
		}
	}
}

func (s *steeredSearch) legalFor(c *component) *policy.NodeSet {
	legal, review := s.legal[c], s.run.nodes
	if legal == nil {
		legal = &legalNodes{}
		s.legal[c] = legal
	} else {
		review = s.touched[legal.seen:]
	}
	for _, n := range review {
		legal.set.Set(n.index, s.isAllowed(n) && s.takes(n, c))
	}
	legal.seen = len(s.touched)
	s.run.spend(len(review))
	return &legal.set
}

// isAllowed keeps the round robin's isolation: its own nodes, and only so many.
func (s *steeredSearch) isAllowed(n *node) bool {
	t := s.topology
	return n.usable() && (!t.strategy.roundRobin || (s.ownNodes[n] || len(s.ownNodes) < t.maxNodes) &&
		!slices.ContainsFunc(n.workers, func(w *worker) bool { return w.topology != t }))
}

// takes reports whether placeOn would succeed.
func (s *steeredSearch) takes(n *node, c *component) bool {
	id := s.order[s.index]
	if s.couldHold(n, c).lack != nothing {
		return false
	}
	if openings := s.openings[n.index]; openings != nil {
		return slices.ContainsFunc(openings, func(o opening) bool { return s.fit(n, o.worker, id).lack == nothing })
	}
	return len(n.workers) < len(n.ports) && s.fit(n, nil, id).lack == nothing
}

func (s *steeredSearch) explainNoNode() verdict {
	allowed := slices.DeleteFunc(slices.Clone(s.ranking.root.nodes), func(n *node) bool { return !s.isAllowed(n) })
	if s.noteDeadEnd(allowed); s.topology.strategy.roundRobin {
		s.deepest.noteRing(s.search, allowed)
	}
	return s.explain(false)
}

func (s *steeredSearch) describe(c *component) *policy.Ask {
	r, t := s.run, s.topology
	ask := &policy.Ask{
		Request: policy.Request{Size: r.forPlugins(c.load.room())},
		AppID:   slices.Index(r.topologies, t) + 1, App: t.name, Stage: c.name, User: t.user, SubmitMs: t.atMs,
		Pending: s.pending[c.index], DurationMs: -1, Remaining: r.forPlugins(s.remaining), Fullness: s.fullness,
	}
	for i := range ask.Remaining {
		ask.Remaining[i] *= plugin.EndlessTaskMs / 1000
	}
	for _, n := range s.ranking.first {
		ask.Hosts = append(ask.Hosts, n.index)
	}
	return ask
}

// tellOf returns the cluster for a call, given the nodes that may have changed since the last.
func (r *Run) tellOf(changed []*node) *policy.Cluster {
	c := &r.plugins.cluster
	c.TimeMs, c.Total, c.Changed = r.nowMs, r.forPlugins(r.capacity), c.Changed[:0]
	for _, n := range changed {
		var capacity, free room
		if n.present {
			capacity, free = n.capacity, n.free
		}
		executors := executorsOf(n.workers)
		if n.index == len(c.Nodes) {
			c.Nodes = append(c.Nodes, policy.Node{ID: n.index, Name: n.name, Rack: n.rack})
		}
		told := &c.Nodes[n.index]
		if told.Containers != executors || !slices.Equal(told.Free, free[:c.Counted]) || !slices.Equal(told.Capacity, capacity[:c.Counted]) {
			told.Capacity, told.Free, told.Containers = r.forPlugins(capacity), r.forPlugins(free), executors
			c.Changed = append(c.Changed, n.index)
		}
	}
	return c
}
