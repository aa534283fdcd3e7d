// Package hooks calls plugins in place of a YARN scheduler's rules. It tells them of the cluster, and keeps their answers.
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
	// Claim is a queue's configured standing, and UserWeight a user's in a leaf.
	Claim(q *cluster.Queue, partition int) (weight float64, priority int)
	UserWeight(leaf *cluster.Queue, user string) float64
	// Reshared follows a change to what Fullness and ShareOf return.
	Reshared()
}

// Host is the run that the plugins serve.
type Host interface {
	// Fail ends the run with a plugin's error.
	Fail(err error)
	// SharesChanged follows an answer that changed a share.
	SharesChanged()
	// Master is a live app's AM.
	Master(app *cluster.App) am.Master
}

// Hooks is the plugins of one run. In a run without any it is nil, and answers as if there were none.
type Hooks struct {
	plugin.Set
	state     *cluster.State
	host      Host
	scheduler Scheduler
	// told is the cluster as the plugins were last told it.
	told  policy.Cluster
	nodes nodeWatch
	batch batch
	// idled has, under pick, the refusal that stands for each node.
	idled []plugin.Refusal
	// moves counts the changes to what any node holds.
	moves   int64
	members memberTable
	// failed is set once a call has failed. No other follows.
	failed bool
}

// New puts plugins in place of the rules of the scheduler of that name.
func New(set plugin.Set, state *cluster.State, host Host, scheduler Scheduler, name string) *Hooks {
	h := &Hooks{Set: set, state: state, host: host, scheduler: scheduler, told: policy.Cluster{Scheduler: name, Counted: scheduler.Counted()}}
	for _, t := range state.Plan.Types {
		h.told.Resources = append(h.told.Resources, t.Name)
	}
	if set.Placement != nil {
		h.nodes.isStale, h.idled = make([]bool, len(state.Nodes)), make([]plugin.Refusal, len(state.Nodes))
		for _, node := range state.Nodes[:state.Plan.InitialNodes] {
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
	return h.setAmounts(make(policy.Resources, len(h.state.Plan.Types)), v)
}

func (h *Hooks) setAmounts(into policy.Resources, v *resource.Vector) policy.Resources {
	into = into[:0]
	for _, amount := range v[:len(h.state.Plan.Types)] {
		into = append(into, float64(amount))
	}
	return into
}

// snapshot returns the cluster for a call that is about to be made.
func (h *Hooks) snapshot() *policy.Cluster {
	c := &h.told
	c.TimeMs, c.Total, c.Changed = h.state.NowMs, h.setAmounts(c.Total, &h.state.Total), c.Changed[:0]
	return c
}

// Declined gives the placement plugin's words, if it has refused one of an app's asks.
func (h *Hooks) Declined(app *cluster.App) (text string, found bool) {
	for _, ask := range app.Asks {
		if r := &ask.Declined; r.Candidates > 0 {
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
		row.FairShare = h.state.Plan.Types.Named(h.ShareOf(q, 0))
		for partition := 1; partition < len(q.Usage); partition++ {
			label := h.state.Plan.Partitions[partition].Label
			labelled := row.Partitions[label]
			labelled.FairShare = h.state.Plan.Types.Named(h.ShareOf(q, partition))
			row.Partitions[label] = labelled
		}
	}
}
