package storm

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/report"
)

// tidy drops the rounding errors of sums.
func tidy(amount float64) float64 {
	if addsExactly(amount) {
		return amount
	}
	return record.Rounded(amount, 1e6)
}

// account is a load with its shared memory kept apart.
type account struct {
	load
	shared size
}

func (a *account) merge(other account) {
	a.add(&other.load)
	a.shared.grow(&other.shared)
}

// standing is what something asked for, and what it got.
type standing struct{ requested, assigned account }

func (s *standing) merge(other standing) {
	s.requested.merge(other.requested)
	s.assigned.merge(other.assigned)
}

func (w *worker) standing() standing {
	requested := account{w.own, w.topology.withRegions(size{}, w.regions)}
	assigned := requested
	assigned.cpu = w.charged.cpu
	return standing{requested, assigned}
}

func (r *Run) amounts(a account) *report.Amounts {
	amounts := &report.Amounts{
		CPU: tidy(a.cpu), OnHeap: tidy(a.onHeap + a.shared.onHeap), OffHeap: tidy(a.offHeap + a.shared.offHeap),
		SharedOnHeap: tidy(a.shared.onHeap), SharedOffHeap: tidy(a.shared.offHeap), NonSharedOnHeap: tidy(a.onHeap), NonSharedOffHeap: tidy(a.offHeap),
	}
	for i, amount := range a.generic {
		if amount > 0 && amounts.Generic == nil {
			amounts.Generic = map[string]float64{}
		}
		if amount > 0 {
			amounts.Generic[r.plan.generics[i]] = tidy(amount)
		}
	}
	return amounts
}

// named rounds a room to the whole amounts that reports share with YARN.
func (r *Run) named(amounts room) report.Resources {
	named := report.Resources{}
	for i := range firstGeneric + r.generics {
		named[r.plan.kindName(i)] = int64(math.Round(amounts[i]))
	}
	return named
}

// Report describes the run so far. It leaves out the build, the seed and the scheduler's name.
func (r *Run) Report() *report.Report {
	result := &report.Report{
		Version: report.Version, TimeMs: r.TimeMs(), Digest: r.digest.String(),
		Plugins: []report.Plugin{}, Passed: true, Expectations: []report.Expectation{},
		Queues: []report.Queue{}, Apps: []report.App{}, Users: []report.User{}, Nodes: []report.Node{}, Findings: r.findings.All(),
	}
	type owner struct {
		standing
		used  room
		times record.Times
	}
	owners := map[string]*owner{}
	var times record.Times
	for _, t := range r.topologies {
		row, whole := r.reportTopology(t)
		result.Topologies = append(result.Topologies, row)
		o := cmp.Or(owners[t.user], &owner{})
		if owners[t.user] = o; t.refusal == nil {
			times.Add(row.WaitMs, row.TurnaroundMs, !t.alive())
			o.times.Add(row.WaitMs, row.TurnaroundMs, !t.alive())
		}
		if t.alive() {
			o.merge(whole)
			o.used.add(&t.assigned)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(owners)) {
		o := owners[name]
		result.Users = append(result.Users, report.User{
			Name: name, Used: r.named(o.used), WaitMs: o.times.Waits(), TurnaroundMs: o.times.Turnarounds(),
			Guaranteed: r.plan.guarantees[name], Requested: r.amounts(o.requested), Assigned: r.amounts(o.assigned),
		})
	}
	for _, n := range r.nodes {
		if n.present {
			result.Nodes = append(result.Nodes, r.reportNode(n))
		}
	}
	result.Summary = r.summary(&times)
	r.reportPlugins(result)
	return result
}

func (r *Run) summary(times *record.Times) report.Summary {
	const parts = 1e6
	timeMs := r.TimeMs()
	a := r.areasAt(timeMs)
	summary := report.Summary{
		Containers: r.launched, Preempted: r.evicted, Unsubmitted: len(r.plan.submissions) - len(r.topologies),
		WaitMs: times.Waits(), TurnaroundMs: times.Turnarounds(), Fairness: 1, Utilization: map[string]float64{},
	}
	if a.contestedMs > 0 {
		summary.Fairness = record.Rounded(a.fairness/a.contestedMs, parts)
	}
	// A run often ends as it starts, and then has only that moment to go by.
	if timeMs == 0 {
		a = r.areasAt(1)
	}
	for i := range firstGeneric + r.generics {
		if summary.Utilization[r.plan.kindName(i)] = 0; a.capacity[i] > 0 {
			summary.Utilization[r.plan.kindName(i)] = record.Rounded(a.used[i]/a.capacity[i], parts)
		}
	}
	firstMs, lastMs := timeMs, int64(0)
	for _, t := range r.topologies {
		if t.refusal == nil {
			firstMs, lastMs = min(firstMs, t.atMs), max(lastMs, min(t.finishMs, timeMs))
		}
	}
	summary.MakespanMs = max(0, lastMs-firstMs)
	return summary
}

func (r *Run) reportTopology(t *topology) (report.Topology, standing) {
	row := report.Topology{
		Name: t.name, ID: t.id, User: t.user, Priority: t.priority, Strategy: t.strategy.name,
		State: t.state(), Scheduled: t.scheduled(), Status: t.verdict.status,
		SubmitMs: t.atMs, StartMs: record.OptionalTime(t.startMs), FinishMs: record.OptionalTime(t.finishMs),
		Executors: len(t.executors), SlotMemory: t.slotMemory,
		Evictions: t.evictions, EvictedBy: t.evictedBy, Evicted: t.evicted, Components: []report.Component{}, Workers: []report.Worker{},
	}
	if t.refusal == nil {
		row.WaitMs = min(t.startMs, t.finishMs, r.TimeMs()) - t.atMs
		row.TurnaroundMs = min(t.finishMs, r.TimeMs()) - t.atMs
	}
	if t.alive() {
		row.Pending = len(t.executors) - t.placed
	}
	if !row.Scheduled {
		reason := cmp.Or(t.verdict.reason, report.Reason{Code: report.NextRound, Message: "it waits for its turn in the round"})
		if t.alive() && t.placed == 0 && t.evictions > 0 {
			reason.Message = "evicted by " + t.lastEvictedBy + "; " + reason.Message
		}
		row.Reason, row.Shortfalls = &reason, t.verdict.shortfalls
	}
	for _, c := range t.components {
		if !c.system || c.executors > 0 {
			row.Components = append(row.Components, r.reportComponent(t.graph, c))
		}
	}
	whole := standing{requested: account{t.total, t.shared}}
	whole.assigned.shared.offHeap = t.sharedAcrossNodes(t.workers)
	for _, w := range slices.SortedFunc(slices.Values(t.workers), func(a, b *worker) int { return cmp.Or(a.node.index-b.node.index, a.port-b.port) }) {
		whole.assigned.merge(w.standing().assigned)
		row.Workers = append(row.Workers, r.reportWorker(w))
	}
	row.Requested, row.Assigned = *r.amounts(whole.requested), *r.amounts(whole.assigned)
	r.spend(len(t.executors))
	return row, whole
}

func (r *Run) reportComponent(g *graph, c *component) report.Component {
	shared := g.withRegions(size{offHeap: g.perNode(c.regions)}, c.regions)
	row := report.Component{Name: c.name, Executors: c.executors, Tasks: c.tasks, Requested: *r.amounts(account{c.load, shared})}
	for _, parent := range c.parents {
		row.Inputs = append(row.Inputs, parent.name)
	}
	return row
}

func (r *Run) reportWorker(w *worker) report.Worker {
	own := w.standing()
	row := report.Worker{Node: w.node.name, Port: w.port, Requested: *r.amounts(own.requested), Assigned: *r.amounts(own.assigned)}
	for _, id := range w.executors {
		e := w.topology.executors[id]
		row.Executors = append(row.Executors, report.Executor{Component: e.component.name, FirstTask: int(e.first), LastTask: int(e.last)})
	}
	slices.SortFunc(row.Executors, func(a, b report.Executor) int { return a.FirstTask - b.FirstTask })
	return row
}

func (r *Run) reportNode(n *node) report.Node {
	var whole standing
	for _, w := range n.workers {
		whole.merge(w.standing())
	}
	for _, c := range n.charges {
		shared := account{shared: size{offHeap: c.memory}}
		whole.merge(standing{shared, shared})
	}
	return report.Node{
		Name: n.name, Rack: n.rack, Capacity: r.named(n.capacity), Used: r.named(n.used), Containers: len(n.workers),
		Host: n.host, Slots: len(n.ports), Executors: executorsOf(n.workers), Blacklisted: n.blacklisted,
		Requested: r.amounts(whole.requested), Assigned: r.amounts(whole.assigned),
	}
}
