package strategy

import (
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/plugin"
	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
	"github.com/fairground-sim/fairground/core/internal/storm/config"
	"github.com/fairground-sim/fairground/core/internal/storm/resources"
	"github.com/fairground-sim/fairground/core/internal/storm/status"
	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/report"
)

// pluginSearch is a search in which a placement plugin chooses each executor's node. It never backtracks.
type pluginSearch struct {
	*search
	// used lists the node of each executor that has been placed so far.
	used  []*cluster.Node
	legal map[*config.Component]*legalNodes
	// ownNodes are the nodes on which the topology has a worker.
	ownNodes map[*cluster.Node]bool
	// pending counts each component's unplaced executors, and remaining sums their requests.
	pending   []int64
	remaining resources.Vector
	fullness  float64
}

// legalNodes are the nodes that can take one component's next executor.
type legalNodes struct {
	set policy.NodeSet
	// upTo is the length that pluginSearch.used had when the set was last updated.
	upTo int
}

// scheduleByPlugin takes the place of a strategy's search. If the plugin declines, nothing is evicted.
func (s *search) scheduleByPlugin() Result {
	t := s.topology
	p := &pluginSearch{
		search:    s,
		legal:     map[*config.Component]*legalNodes{},
		ownNodes:  map[*cluster.Node]bool{},
		pending:   make([]int64, len(t.Components)),
		remaining: t.Pending,
		fullness:  min(s.Hooks.Fullness(t.User, s.Cluster.AssignedTo(t.User)), plugin.MaxFullness),
	}
	for _, id := range s.order {
		p.pending[t.ComponentOf(id).Index]++
	}
	for _, w := range t.Workers {
		p.ownNodes[w.Node] = true
	}
	earlierChoice, name := t.PluginChoice, s.Hooks.Placement.Name
	result := p.placeAll()
	result.Workers = s.finish()
	if result.Outcome == Success {
		result.Status.Text = "Running - Fully Scheduled by plugin " + name
	} else {
		t.PluginChoice = earlierChoice
		result.Status.Text = fmt.Sprintf("Cannot schedule by plugin %s (%d of %d executors scheduled)", name, s.index, len(s.order))
	}
	return result
}

func (p *pluginSearch) placeAll() Result {
	// Evictions and failed searches may have changed any node since the last call.
	changed := p.Cluster.Nodes
	for ; p.index < len(p.order); p.index++ {
		c := p.componentAt(p.index)
		for placed := p.isBoundAcker(p.index); !placed; {
			legal := p.legalNodesFor(c)
			if legal.Len() == 0 {
				return Result{Outcome: NotEnoughResources, Status: p.explainNoLegalNode()}
			}
			answer, ok := p.Hooks.Place(p.topology, p.ask(c), *legal, changed)
			if !ok {
				return Result{Outcome: OtherFailure}
			}
			if len(answer.Choices) == 0 {
				declined := p.Hooks.Placement.Declined(legal.Len(), answer.Reason)
				why := status.Because(report.PluginDeclined, "for an executor of %s, %s", c.Name, declined)
				return Result{Outcome: OtherFailure, Status: why}
			}
			n := p.Cluster.Nodes[answer.Choices[0].Index]
			changed = []*cluster.Node{n}
			placed = p.placeOn(n, new(int))
			if placed {
				p.markUsed(n)
			} else {
				// The node was checked for another executor of the component, whose sum rounded differently.
				legal.Set(n.Index, false)
			}
		}
		p.pending[c.Index]--
		p.remaining.Remove(new(c.Request.Vector()))
	}
	return Result{Outcome: Success}
}

func (p *pluginSearch) markUsed(n *cluster.Node) {
	p.used = append(p.used, n)
	if p.ownNodes[n] {
		return
	}
	p.ownNodes[n] = true
	if p.topology.Strategy.RoundRobin && len(p.ownNodes) == p.topology.MaxNodes {
		// From now on, no other node is allowed.
		clear(p.legal)
	}
}

// legalNodesFor checks every node the first time, and later only the nodes that have changed.
func (p *pluginSearch) legalNodesFor(c *config.Component) *policy.NodeSet {
	legal, toCheck := p.legal[c], p.Cluster.Nodes
	if legal == nil {
		legal = &legalNodes{}
		p.legal[c] = legal
	} else {
		toCheck = p.used[legal.upTo:]
	}
	for _, n := range toCheck {
		legal.set.Set(n.Index, p.isAllowed(n) && p.checkNode(n).check == passed)
	}
	legal.upTo = len(p.used)
	p.Cluster.Spend(len(toCheck))
	return &legal.set
}

// isAllowed applies the blacklist, and the isolation of the round robin strategy.
func (p *pluginSearch) isAllowed(n *cluster.Node) bool {
	t := p.topology
	if !n.Usable() || !t.Strategy.RoundRobin {
		return n.Usable()
	}
	return (p.ownNodes[n] || len(p.ownNodes) < t.MaxNodes) && !n.RunsOtherThan(t)
}

// explainNoLegalNode repeats checkNode, because the sets of legal nodes keep only whether it passed.
func (p *pluginSearch) explainNoLegalNode() status.Status {
	var allowed []*cluster.Node
	for _, n := range p.Topography.root.nodes {
		if p.isAllowed(n) {
			allowed = append(allowed, n)
			p.refusals[n.Index] = p.checkNode(n)
		}
	}
	p.recordFailure(allowed)
	if p.topology.Strategy.RoundRobin {
		p.recordIsolation(allowed)
	}
	return p.explain(false)
}

// ask describes a component's next executor to the plugin.
func (p *pluginSearch) ask(c *config.Component) *policy.Ask {
	t := p.topology
	ask := &policy.Ask{
		Request:    policy.Request{Size: p.Hooks.Amounts(c.Request.Vector())},
		AppID:      slices.Index(p.Cluster.Topologies, t) + 1,
		App:        t.Name,
		Stage:      c.Name,
		User:       t.User,
		SubmitMs:   t.SubmitMs,
		Pending:    p.pending[c.Index],
		DurationMs: -1,
		Remaining:  p.Hooks.Amounts(p.remaining),
		Fullness:   p.fullness,
	}
	for kind := range ask.Remaining {
		ask.Remaining[kind] *= plugin.EndlessTaskMs / 1000
	}
	for _, n := range p.nodeSorter.favored {
		ask.Hosts = append(ask.Hosts, n.Index)
	}
	return ask
}
