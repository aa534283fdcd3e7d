package sim

import (
	"github.com/fairground-sim/fairground/core/internal/plugin"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/report"
)

// Pluggable is what a Scheduler adds so that plugins can stand in for its rules.
type Pluggable interface {
	// Claim is a queue's configured standing, and UserWeight a user's in a leaf.
	Claim(q *Queue, partition int) (weight float64, priority int)
	UserWeight(leaf *Queue, user string) float64
	// Reshared follows a change to what Fullness and ShareOf return.
	Reshared()
}

// plugins is the state of a run that has any.
type plugins struct {
	plugin.Set
	// cluster is the state as the plugins were last told it.
	cluster policy.Cluster
	nodes   nodeWatch
	batch   batch
	// idled has, under pick, the refusal that stands for each node.
	idled []refusal
	// moves counts the changes to what any node holds.
	moves int64

	ledger ledger
}

// Plug puts plugins in place of the scheduler's rules. It follows Start.
func (s *Sim) Plug(set plugin.Set, scheduler string) {
	if set == (plugin.Set{}) {
		return
	}
	p := &plugins{Set: set, cluster: policy.Cluster{Scheduler: scheduler, Counted: s.scheduler.Counted()}}
	for _, t := range s.Plan.Types {
		p.cluster.Resources = append(p.cluster.Resources, t.Name)
	}
	if s.plugins = p; set.Placement != nil {
		p.nodes.isStale, p.idled = make([]bool, len(s.Nodes)), make([]refusal, len(s.Nodes))
		for _, node := range s.Nodes[:s.Plan.InitialNodes] {
			p.touch(node)
		}
	}
	if set.Share != nil {
		s.Every(shareTask, set.Share.IntervalMs)
		s.reshare()
	}
}

func (s *Sim) pluggable() Pluggable { return s.scheduler.(Pluggable) }

// Steered reports whether a plugin chooses nodes or asks. If it Picks, it chooses asks.
func (s *Sim) Steered() bool { return s.plugins != nil && s.plugins.Placement != nil }

// Picks reports whether a plugin chooses the ask for a node.
func (s *Sim) Picks() bool { return s.Steered() && s.plugins.Placement.Hook == plugin.Pick }

// Sharing reports whether a plugin divides the cluster.
func (s *Sim) Sharing() bool { return s.plugins != nil && s.plugins.Share != nil }

func (s *Sim) amounts(v *resource.Vector) policy.Resources {
	return s.setAmounts(make(policy.Resources, len(s.Plan.Types)), v)
}

func (s *Sim) setAmounts(into policy.Resources, v *resource.Vector) policy.Resources {
	into = into[:0]
	for _, amount := range v[:len(s.Plan.Types)] {
		into = append(into, float64(amount))
	}
	return into
}

// snapshot returns the cluster for a call that is about to be made.
func (s *Sim) snapshot() *policy.Cluster {
	c := &s.plugins.cluster
	c.TimeMs, c.Total, c.Changed = s.now.timeMs, s.setAmounts(c.Total, &s.Cluster), c.Changed[:0]
	return c
}

// why is the scheduler's reason, unless only a plugin holds the app back.
func (s *Sim) why(app *App) Refusal {
	why := s.scheduler.Why(app)
	if !s.Steered() || why.Code != report.NextHeartbeat && why.Code != report.LocalityDelay {
		return why
	}
	for _, ask := range app.Asks {
		if r := &ask.refusal; r.among > 0 {
			return Refusal{Code: report.PluginDeclined, Text: s.plugins.Placement.Declined(r.among, r.reason)}
		}
	}
	// A plugin has the say on locality.
	return Refusal{Code: report.NextHeartbeat, Text: why.Text}
}

// reportPlugins adds their part to a report.
func (s *Sim) reportPlugins(r *report.Report) {
	p := s.plugins
	if p == nil {
		return
	}
	r.Plugins = p.Report()
	row := 0
	for _, app := range s.Apps {
		if app != nil {
			r.Apps[row].Placed = p.Placement.Describe(app.chosen)
			row++
		}
	}
	if p.Share == nil {
		return
	}
	for i := range r.Queues {
		row := &r.Queues[i]
		q := s.queues[row.Path]
		row.FairShare = s.Plan.Types.Named(s.ShareOf(q, 0))
		for partition := 1; partition < len(q.Books); partition++ {
			label := s.Plan.Partitions[partition].Label
			labelled := row.Partitions[label]
			labelled.FairShare = s.Plan.Types.Named(s.ShareOf(q, partition))
			row.Partitions[label] = labelled
		}
	}
}
