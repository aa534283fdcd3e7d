// Package hooks describes a Storm cluster to a run's plugins, and calls them.
package hooks

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/plugin"
	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
	"github.com/fairground-sim/fairground/core/internal/storm/resources"
	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Hooks is the state of a run's plugins.
type Hooks struct {
	plugin.Set
	// Err is the failure of a plugin, which ends the run.
	Err error

	state *cluster.State
	// view is the cluster as it was last described to the plugins.
	view policy.Cluster
	// shareDueMs is when the shares are next computed, even if nothing has changed.
	shareDueMs int64
	users      map[string]*user
}

// New returns the hooks of a run. The set may be empty.
func New(state *cluster.State, set plugin.Set) *Hooks {
	h := &Hooks{Set: set, state: state, shareDueMs: cluster.Never, users: map[string]*user{}}
	h.view.Scheduler = scenario.Storm
	h.view.Counted = resources.FirstGeneric + len(state.Setup.Generics)
	for kind := range h.view.Counted {
		h.view.Resources = append(h.view.Resources, state.Setup.Generics.Name(kind))
	}
	return h
}

// Amounts converts a vector for a plugin.
func (h *Hooks) Amounts(v resources.Vector) policy.Resources {
	return slices.Clone(v[:h.view.Counted])
}

// afterCall counts the effort of a call, and reports whether the call succeeded.
func (h *Hooks) afterCall(err error) bool {
	h.state.Spend(h.Work() * cluster.EffortPerWork)
	if err != nil {
		h.Err = err
	}
	return err == nil
}

// dueAfter returns the time of a call that only the passing of time causes. It
// returns Never if that is too long after the latest event, so that the run can end.
func (h *Hooks) dueAfter(delayMs int64) int64 {
	if delayMs > h.state.LastEventMs+plugin.MaxIdleMs-h.state.NowMs {
		return cluster.Never
	}
	return h.state.NowMs + delayMs
}

// HasTimedCall reports whether the passing of time will cause a call, so that rounds must go on.
func (h *Hooks) HasTimedCall() bool {
	if h.Set == (plugin.Set{}) {
		return false
	}
	return slices.ContainsFunc(h.state.Topologies, func(t *cluster.Topology) bool {
		return t.NeedsScheduling() && (h.shareDueMs != cluster.Never || t.PluginRetryMs != 0)
	})
}

// Describe says what the plugins have lately decided for a topology.
func (h *Hooks) Describe(t *cluster.Topology) (lines []string) {
	if h.Placement != nil {
		lines = append(lines, h.Placement.DescribeLatest(t.PluginChoice, "executor"))
	}
	u := h.users[t.User]
	if u != nil {
		lines = append(lines, h.Share.DescribeShare(t.User, &h.view, u.share, h.Amounts(h.state.AssignedTo(t.User))))
	}
	return lines
}
