// Package hooks calls plugins in place of a YARN scheduler's rules. It describes the cluster to them, and keeps their
// answers.
package hooks

import (
	"github.com/fairground-sim/fairground/core/internal/plugin"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/am"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/report"
)

// Scheduler is what a scheduler adds so that plugins can stand in for its rules.
type Scheduler interface {
	// Counted is how many of the resource types, from the first, decide whether a container fits.
	Counted() int
	// WeightAndPriority returns a queue's configured weight and priority. UserWeight returns a user's weight in a leaf.
	WeightAndPriority(q *cluster.Queue, partition int) (weight float64, priority int)
	UserWeight(leaf *cluster.Queue, user string) float64
	// SharesChanged is called when the results of Fullness and ShareOf have changed.
	SharesChanged()
}

// Host is the run that the plugins serve.
type Host interface {
	// Fail ends the run with a plugin's error.
	Fail(err error)
	// SharesChanged is called after an answer that changed a share.
	SharesChanged()
	// Master is a live app's AM.
	Master(app *cluster.App) am.Master
}

// Hooks holds the plugins of one run. It is nil in a run without plugins. The Has methods, Fullness, Describe and
// AddToReport may be called even then.
type Hooks struct {
	plugin.Set
	state     *cluster.State
	host      Host
	scheduler Scheduler
	// sent is the cluster as it was last described to the plugins.
	sent  policy.Cluster
	nodes nodeWatch
	batch batch
	// pickRefusals has the pick hook's last refusal for each node.
	pickRefusals []plugin.Refusal
	// usageChanges counts the changes to what any node holds.
	usageChanges int64
	members      memberTable
	// failed is set once a call has failed. The placement plugin is not called again.
	failed bool
}

// New puts plugins in place of the rules of the scheduler of that name.
func New(set plugin.Set, state *cluster.State, host Host, scheduler Scheduler, name string) *Hooks {
	h := &Hooks{
		Set: set, state: state, host: host, scheduler: scheduler,
		sent: policy.Cluster{Scheduler: name, Counted: scheduler.Counted()},
	}
	for _, t := range state.Spec.Types {
		h.sent.Resources = append(h.sent.Resources, t.Name)
	}
	if set.Placement != nil {
		h.nodes.isStale, h.pickRefusals = make([]bool, len(state.Nodes)), make([]plugin.Refusal, len(state.Nodes))
		for _, node := range state.Nodes[:state.Spec.InitialNodes] {
			h.NodeChanged(node)
		}
	}
	return h
}

func (h *Hooks) fail(err error) {
	h.failed = true
	h.host.Fail(err)
}

// HasPlacement reports whether a plugin chooses nodes or asks.
func (h *Hooks) HasPlacement() bool { return h != nil && h.Placement != nil }

// HasPick reports whether a plugin chooses the ask for a node.
func (h *Hooks) HasPick() bool { return h.HasPlacement() && h.Placement.Hook == plugin.Pick }

// HasShare reports whether a plugin divides the cluster.
func (h *Hooks) HasShare() bool { return h != nil && h.Share != nil }

func (h *Hooks) amounts(v *resource.Vector) policy.Resources {
	return h.setAmounts(make(policy.Resources, len(h.state.Spec.Types)), v)
}

func (h *Hooks) setAmounts(into policy.Resources, v *resource.Vector) policy.Resources {
	into = into[:0]
	for _, amount := range v[:len(h.state.Spec.Types)] {
		into = append(into, float64(amount))
	}
	return into
}

// snapshot returns the cluster for a call that is about to be made.
func (h *Hooks) snapshot() *policy.Cluster {
	c := &h.sent
	c.TimeMs, c.Total, c.Changed = h.state.NowMs, h.setAmounts(c.Total, &h.state.Total), c.Changed[:0]
	return c
}

// Declined returns the placement plugin's reason, if it has refused one of the app's asks.
func (h *Hooks) Declined(app *cluster.App) (text string, found bool) {
	for _, ask := range app.Asks {
		r := &ask.Declined
		if r.Candidates > 0 {
			return h.Placement.Declined(r.Candidates, r.Reason), true
		}
	}
	return "", false
}

// AddToReport adds the plugins' part to a report.
func (h *Hooks) AddToReport(r *report.Report) {
	if h == nil {
		return
	}
	r.Plugins = h.Report()
	row := 0
	for _, app := range h.state.Apps {
		if app != nil {
			r.Apps[row].Placed = h.Placement.Describe(app.Chosen)
			row++
		}
	}
	if h.Share == nil {
		return
	}
	for i := range r.Queues {
		row := &r.Queues[i]
		q := h.state.QueueAt(row.Path)
		row.FairShare = h.state.Spec.Types.Named(h.ShareOf(q, 0))
		for partition := 1; partition < len(q.Usage); partition++ {
			label := h.state.Spec.Partitions[partition].Label
			labelled := row.Partitions[label]
			labelled.FairShare = h.state.Spec.Types.Named(h.ShareOf(q, partition))
			row.Partitions[label] = labelled
		}
	}
}
