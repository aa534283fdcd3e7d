package hooks

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/plugin"
	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
	"github.com/fairground-sim/fairground/core/internal/storm/resources"
	"github.com/fairground-sim/fairground/core/policy"
)

// Place asks the placement plugin for the node of one executor. Changed lists the
// nodes that may have changed since the last call. If the plugin fails, ok is false.
func (h *Hooks) Place(
	t *cluster.Topology, ask *policy.Ask, legal policy.NodeSet, changed []*cluster.Node,
) (answer policy.Answer, ok bool) {
	h.updateView(changed)
	answer, err := h.Placement.Place(&h.view, ask, legal, 1)
	if !h.afterCall(err) {
		return answer, false
	}
	if len(answer.Choices) > 0 {
		choice := answer.Choices[0]
		t.PluginChoice = plugin.Choice{Node: h.state.Nodes[choice.Index].Name, Candidates: legal.Len(), Score: choice.Score}
	} else if answer.RetryMs > 0 && h.dueAfter(answer.RetryMs) != cluster.Never {
		t.PluginRetryMs = h.dueAfter(answer.RetryMs)
	}
	return answer, true
}

func (h *Hooks) updateView(changed []*cluster.Node) {
	view := &h.view
	view.TimeMs, view.Total, view.Changed = h.state.NowMs, h.Amounts(h.state.Capacity), view.Changed[:0]
	for _, n := range changed {
		var capacity, free resources.Vector
		if n.Present {
			capacity, free = n.Capacity, n.Free
		}
		executors := cluster.CountExecutors(n.Workers)
		if n.Index == len(view.Nodes) {
			view.Nodes = append(view.Nodes, policy.Node{ID: n.Index, Name: n.Name, Rack: n.Rack})
		}
		seen := &view.Nodes[n.Index]
		same := seen.Containers == executors &&
			slices.Equal(seen.Free, free[:view.Counted]) && slices.Equal(seen.Capacity, capacity[:view.Counted])
		if !same {
			seen.Capacity, seen.Free, seen.Containers = h.Amounts(capacity), h.Amounts(free), executors
			view.Changed = append(view.Changed, n.Index)
		}
	}
}
