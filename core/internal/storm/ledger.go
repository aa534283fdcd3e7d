package storm

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	inquest "github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// heapStepMB is the step in which operators write a worker's heap.
const heapStepMB = 256

// ledger works out one verdict. The figures are its shortfalls; the ledger adds where they come from.
type ledger struct {
	inquest.Account
	run      *Run
	topology *topology
}

func (l *ledger) work() {
	t := l.topology
	if l.Reason.Code != report.Preempted && l.Reason.Code != report.NodeLost {
		l.subtract()
	}
	switch l.Reason.Code {
	case report.MaxHeap:
		l.Offer(inquest.TopologyKey.Dial(l.own(maxHeapKey, t.maxHeap), t.maxHeap, t.total.memory()+t.shared.memory(), heapStepMB, ""))
	case report.MaxExecutors:
		limit := float64(l.run.plan.maxExecutors)
		l.Offer(inquest.Property.Dial(l.cluster("nimbus.executors.perTopology", limit), limit, t.verdict.shortfalls[0].Needed, 1, ""))
	case report.BadStrategy:
		l.cluster("nimbus.scheduler.strategy.class.whitelist", 0)
		allowed := append(slices.Clone(l.run.plan.allowedStrategies), strategyPackage+strategies()[0].name)
		l.Offer(inquest.Switch(inquest.TopologyKey.Set(l.own(strategyKey, 0), allowed[0])))
	case report.OutOfSlots:
		l.packing()
		l.competition()
	case report.SearchLimit:
		l.search()
		fallthrough
	case report.Constraint:
		l.own(constraintsKey, 0)
		l.offerNodes()
	case report.Isolation:
		if t.maxNodes < math.MaxInt32 {
			l.Offer(inquest.TopologyKey.Dial(l.own("topology.isolate.machines", 0), float64(t.maxNodes), float64(len(l.run.nodes)), 1, ""))
		}
		l.offerNodes()
	case report.OutOfCPU, report.OutOfMemory, report.OutOfGeneric, report.Preempted:
		l.competition()
	}
}

func (l *ledger) subtract() {
	for _, short := range l.topology.verdict.shortfalls {
		where := ""
		if short.Node != "" {
			where = " on " + short.Node
		}
		l.Stepf("%s: %s needed − %s available%s = %s short", short.Resource, figure(short.Needed), figure(short.Available), where, figure(short.Short))
	}
}

func lastNamed(config scenario.Config, name string) (scenario.Property, bool) {
	for _, p := range slices.Backward(config) {
		if p.Name == name {
			return p, p.Value != nil
		}
	}
	return scenario.Property{}, false
}

func asSetting(p scenario.Property, of string) report.Setting {
	return report.Setting{Name: p.Name, Of: of, Value: spelled(p.Value), File: p.Source.File, Line: p.Source.Line}
}

func spelled(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	encoded, _ := json.Marshal(value) // it holds only text, lists and maps
	return string(encoded)
}

// cluster cites one of the cluster's settings. One that is unset is left out if it has no default.
func (l *ledger) cluster(name string, fallback float64) report.Setting {
	if p, found := lastNamed(l.run.plan.scenario.Config, name); found {
		return l.Cite(asSetting(p, ""))
	} else if fallback == 0 {
		return report.Setting{Name: name}
	}
	return l.Cite(report.Setting{Name: name, Value: textfmt.Number(fallback)})
}

// own cites a setting of the topology's, or else the cluster's, and returns the topology's to edit.
func (l *ledger) own(name string, fallback float64) report.Setting {
	entry := l.run.plan.entryOf(l.topology.name)
	if p, found := lastNamed(entry.Config, name); found {
		return l.Cite(asSetting(p, entry.Name))
	}
	return report.Setting{Name: name, Of: entry.Name, Value: l.cluster(name, fallback).Value}
}

// packing offers the ways to need fewer workers.
func (l *ledger) packing() {
	t := l.topology
	l.cluster("supervisor.slots.ports", 0)
	if t.oneExecutor {
		l.Offer(inquest.Switch(inquest.TopologyKey.Set(l.own("topology.ras.one.executor.per.worker", 0), "false")))
	}
	if t.oneComponent {
		l.Offer(inquest.Switch(inquest.TopologyKey.Set(l.own("topology.ras.one.component.per.worker", 0), "false")))
	}
	l.Offer(inquest.TopologyKey.Dial(l.own(maxHeapKey, t.maxHeap), t.maxHeap, t.total.memory()+t.shared.memory(), heapStepMB, ""))
}

func (l *ledger) search() {
	const step = 1000
	states := float64(l.topology.maxStates)
	own := l.own("topology.ras.constraint.max.state.search", 10_000)
	whole, ceiling := l.cluster("resource.aware.scheduler.constraint.max.state.search", 100_000), float64(l.run.plan.maxStates)
	// The lower of the two limits holds, so past the cluster's they rise together.
	dial := inquest.TopologyKey.Dial(own, states, max(ceiling, 10*states, 10*step), step, "")
	l.Offer(inquest.Lever{Steps: dial.Steps, At: func(n int) inquest.Change {
		change := dial.At(n)
		if to := change.Edits[0].To; math.Floor(states/step+float64(n))*step > ceiling {
			change.Edits = append(change.Edits, inquest.Property.Set(whole, to))
		}
		return change
	}})
}

// competition covers a topology for which others leave no room. Who evicts whom
// follows from the users' guarantees, and within a user from the priorities.
func (l *ledger) competition() {
	t := l.topology
	var held room
	var rivals, siblings bool
	for _, other := range l.run.topologies {
		if other.user == t.user {
			held.add(&other.assigned)
		}
		if other != t && len(other.workers) > 0 {
			rivals, siblings = rivals || other.user != t.user, siblings || other.user == t.user
		}
	}
	asked, guaranteed := t.requested(), l.run.guaranteed(t.user)
	l.Stepf("it asks for %s", l.both(asked))
	l.usableRoom()
	if guaranteed == (room{}) {
		l.Stepf("%s holds %s, and has no guarantee", t.user, l.both(held))
	} else {
		l.Stepf("%s holds %s, and is guaranteed %s", t.user, l.both(held), l.both(guaranteed))
	}
	if siblings {
		priority := float64(t.priority)
		l.Offer(inquest.TopologyKey.Dial(l.own("topology.priority", priority), priority, 0, -1, ""))
	}
	if rivals {
		l.offerGuarantee(guaranteed)
	}
	l.offerNodes()
}

// usableRoom adds what the supervisors have that are not blacklisted, and how much of it is in use.
func (l *ledger) usableRoom() {
	var capacity, used room
	usable := 0
	for _, n := range l.run.nodes {
		if n.usable() {
			capacity.add(&n.capacity)
			used.add(&n.used)
			usable++
		}
	}
	var barred []string
	for _, n := range l.run.blacklisted() {
		barred = append(barred, n.name)
	}
	if barred != nil {
		l.Stepf("Storm starts no worker on a blacklisted supervisor, which leaves out %s", textfmt.List(barred))
	}
	inUse := "none of it is in use"
	if used != (room{}) {
		inUse = l.both(used) + " are in use"
	}
	l.Stepf("it can use %s, with %s; %s", counted(usable, "supervisor", "supervisors"), l.both(capacity), inUse)
}

func (l *ledger) both(amounts room) string {
	return l.run.plan.amountOf(cpu, amounts[cpu]) + " and " + l.run.plan.amountOf(memory, amounts[memory])
}

// offerGuarantee raises the user's guarantee by hundredths of the cluster.
func (l *ledger) offerGuarantee(from room) {
	const key, steps = "resource.aware.scheduler.user.pools", 100
	setting, user, p := l.cluster(key, 0), l.topology.user, l.run.plan
	capacity, kinds := l.run.capacity, firstGeneric
	if p.priorityRule == byGenericGuarantee {
		kinds += l.run.generics
	}
	l.Offer(inquest.Lever{Steps: steps, At: func(step int) inquest.Change {
		own, to := map[string]float64{}, from
		maps.Copy(own, p.guarantees[user])
		for i := range kinds {
			to[i] = math.Ceil(from[i] + capacity[i]*float64(step)/steps)
			own[p.kindName(i)] = to[i]
		}
		pools := maps.Clone(p.guarantees)
		pools[user] = own
		return inquest.Change{Edits: []inquest.Edit{inquest.Property.Set(setting, spelled(pools))}, Phrase: "a guarantee of " + l.both(to) + " for " + user}
	}})
}

// offerNodes offers more nodes like the largest, or larger if one of the executors needs that.
func (l *ledger) offerNodes() {
	t, p := l.topology, l.run.plan
	model := &supervisor{}
	if len(p.supervisors) > 0 {
		model = slices.MaxFunc(p.supervisors, func(a, b *supervisor) int { return cmp.Compare(a.capacity[memory], b.capacity[memory]) })
	}
	capacity, slots := model.capacity, max(len(model.ports), 1)
	for _, c := range t.components {
		// Every worker may come with an acker.
		need := t.alone(c)
		need.add(&t.acker.load)
		for i, amount := range need.room() {
			capacity[i] = max(capacity[i], amount)
		}
	}
	group := scenario.NodeGroup{Rack: model.rack, Slots: &slots, Resources: scenario.Resources{}}
	var parts []string
	for i := range firstGeneric + l.run.generics {
		if amount := math.Ceil(capacity[i]); amount > 0 {
			group.Resources[p.kindName(i)], parts = scenario.Quantity{Value: int64(amount)}, append(parts, p.amountOf(i, amount))
		}
	}
	most := min(len(t.executors), workload.MaxNodes-len(p.supervisors))
	l.Offer(inquest.MoreNodes(group, most, strings.Join(parts, ", ")+" and "+counted(slots, "slot", "slots")))
}
