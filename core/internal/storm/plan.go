package storm

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Limits on one run, well above what real clusters need.
const (
	maxTopologies    = 5000
	maxComponents    = 5000
	maxExecutorsEach = 200_000
	maxExecutors     = 2_000_000
	maxTasks         = 100_000_000
	maxSlots         = 1024
)

// startSeconds is when Nimbus starts. It is part of each topology's id, whose hash breaks ties.
const startSeconds = 1_700_000_000

const defaultUser = "user"

// Plan is the cluster, the topologies and the events of one run. It never changes.
type Plan struct {
	settings
	// scenario has where each setting was written.
	scenario *scenario.Scenario
	// generics names the generic resources in the order in which Nimbus meets them.
	generics    []string
	supervisors []*supervisor
	// submissions and timeline are in order of time. The timeline opens with the initial nodes.
	submissions []*submission
	timeline    []happening
	// exact says that all amounts add exactly, so that sums need not follow Storm's order.
	exact bool
	// read holds the names of the cluster's properties that were looked up.
	read map[string]bool
}

// IsRead reports whether the scheduler has looked up one of the cluster's properties.
func (p *Plan) IsRead(name string) bool { return p.read[name] }

// submission is one topology's arrival.
type submission struct {
	*graph
	name, id, user string
	atMs           int64
}

// happening is an event or a submission.
type happening struct {
	atMs int64
	kind happeningKind
	// target indexes supervisors or submissions. An addition has count nodes from there on.
	target, count int
	// generics counts those that Nimbus has met by now.
	generics int
	source   scenario.Source
}

type happeningKind int

const (
	addNodes happeningKind = iota
	removeNode
	drainNode
	killTopology
	submitTopology
)

type planner struct {
	plan     *Plan
	findings *finding.List
	pause    func()
	config   *config
	// nimbusKeys are the properties that only the cluster can set.
	nimbusKeys map[string]bool
	machine    machine

	nodes map[string]int
	racks map[string]string
	// alive maps a name to the topology that has it by now, and latest to the last that had it.
	alive, latest      map[string]int
	numbers, executors int
}

// NewPlan reads a scenario. The Plan is unusable if findings gains an error;
// refused then says that the fault is in a setting that Storm would not start with.
func NewPlan(sc *scenario.Scenario, findings *finding.List, pause func()) (plan *Plan, refused bool) {
	p := &planner{
		plan: &Plan{scenario: sc, exact: true}, findings: findings, pause: pause, config: newConfig(sc.Config, nil, findings),
		nodes: map[string]int{}, racks: map[string]string{}, alive: map[string]int{}, latest: map[string]int{},
	}
	p.plan.settings, p.machine = readSettings(p.config), readMachine(p.config)
	p.amount("storm.worker.min.cpu.pcore.percent", p.plan.minWorkerCPU, p.config.get("storm.worker.min.cpu.pcore.percent").Source)
	p.nimbusKeys = maps.Clone(p.config.asked)
	readOptions(p.config, &p.plan.settings)
	if componentDefaults(p.config); findings.Failed() {
		return nil, true
	}
	p.addTimeline(sc)
	p.config.warnOfMisspellings(p.config.asked)
	p.plan.read = p.config.asked
	return p.plan, false
}

// copyNames yields the names that a count stands for.
func copyNames(name string, count *int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if count == nil {
			yield(0, name)
			return
		}
		for i := range *count {
			if !yield(i, name+"-"+strconv.Itoa(i)) {
				return
			}
		}
	}
}

// arrival is an event, or one copy of a topology.
type arrival struct {
	at       scenario.Duration
	event    *scenario.Event
	topology *scenario.Topology
	name     string
}

// addTimeline goes through the scenario in order of time, as names and generic
// resources mean what they do from the moment at which Nimbus meets them.
func (p *planner) addTimeline(sc *scenario.Scenario) {
	arrivals := []arrival{{event: &scenario.Event{AddNodes: append([]scenario.NodeGroup{}, sc.Nodes...)}}}
	for i, event := range sc.Events {
		arrivals = append(arrivals, arrival{at: event.At, event: &sc.Events[i]})
	}
	topologies := 0
	for i, t := range sc.Topologies {
		count := valueOr(t.Count, 1)
		if topologies += count; count < 0 || topologies > maxTopologies {
			p.findings.Errorf(t.Source, "limit", "the count of %q must be from 0 up, and a run has at most %d topologies", t.Name, maxTopologies)
			return
		}
		for n, name := range copyNames(t.Name, t.Count) {
			arrivals = append(arrivals, arrival{at: t.Submit + scenario.Duration(n)*t.Every, topology: &sc.Topologies[i], name: name})
			p.latest[name] = -1
		}
	}
	slices.SortStableFunc(arrivals, func(a, b arrival) int { return cmp.Compare(a.at, b.at) })
	graphs := map[*scenario.Topology]*graph{}
	for _, a := range arrivals {
		var h happening
		if p.pause(); a.event != nil {
			h = p.event(a.event)
		} else {
			if graphs[a.topology] == nil {
				graphs[a.topology] = p.newGraph(a.topology)
			}
			h = p.submit(a, graphs[a.topology])
		}
		h.atMs, h.generics = int64(a.at), len(p.plan.generics)
		p.plan.timeline = append(p.plan.timeline, h)
	}
}

func (p *planner) event(e *scenario.Event) happening {
	h := happening{source: e.Source}
	switch {
	case e.AddNodes != nil:
		h.kind, h.target = addNodes, len(p.plan.supervisors)
		for _, group := range e.AddNodes {
			p.addSupervisors(group)
		}
		h.count = len(p.plan.supervisors) - h.target
	case e.RemoveNode != "":
		h.kind, h.target = removeNode, p.find("node in the cluster by then", p.nodes, e.RemoveNode, e.Source)
	case e.DrainNode != "":
		h.kind, h.target = drainNode, p.find("node in the cluster by then", p.nodes, e.DrainNode, e.Source)
	case e.KillTopology != "":
		h.kind, h.target = killTopology, p.find("topology", p.latest, e.KillTopology, e.Source)
		delete(p.alive, e.KillTopology)
	default:
		p.findings.Errorf(e.Source, "wrong-scheduler", "this event is YARN's; Storm's are addNodes, removeNode, drainNode and killTopology")
	}
	return h
}

func (p *planner) find(kind string, known map[string]int, name string, at scenario.Source) int {
	i, found := known[name]
	if !found && !p.findings.Full() {
		p.findings.Errorf(at, "unknown-name", "no %s is named %q%s", kind, name, suggestion(name, known))
	}
	return i
}

func (p *planner) submit(a arrival, g *graph) happening {
	t, index := a.topology, len(p.plan.submissions)
	s := &submission{graph: g, name: a.name, user: cmp.Or(t.User, defaultUser), atMs: int64(a.at)}
	switch _, taken := p.alive[s.name]; {
	case len(t.Components) == 0:
		p.findings.Errorf(t.Source, "missing-key", "%q needs components, or an earlier file that defines it", t.Name)
	case strings.ContainsAny(s.name, `/.:\`):
		p.findings.Errorf(t.Source, "bad-value", `Nimbus refuses the name %q, as it has one of / . : \`, s.name)
	case taken:
		p.findings.Errorf(t.Source, "duplicate-name", "Nimbus refuses a second topology named %q while the first is alive", s.name)
	case g.numbered:
		p.numbers++
	}
	if g.refusal == nil {
		s.id, p.alive[s.name] = fmt.Sprintf("%s-%d-%d", s.name, p.numbers, startSeconds+s.atMs/1000), index
	}
	p.latest[s.name], p.plan.submissions = index, append(p.plan.submissions, s)
	return happening{kind: submitTopology, target: index, source: t.Source}
}

// meetGenerics numbers those of the names that are new. Storm would take several
// at once in an order that varies between clusters; here they go by name.
func (p *planner) meetGenerics(amounts map[string]float64, at scenario.Source) {
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		switch known := slices.Concat(p.plan.generics, []string{cpuKey, onHeapKey, offHeapKey, memoryKey}); {
		case slices.Contains(known, resourceKey(name)):
		case name == "cpu" || name == "memory":
			p.findings.Errorf(at, "bad-resource", "%q would be a generic resource here; a component has the keys cpu, onHeap and offHeap, and a map of resources has %s and %s", name, cpuKey, onHeapKey)
		case len(p.plan.generics) == maxGenerics:
			p.findings.Errorf(at, "limit", "with %q there are more than %d generic resources, which is the limit", name, maxGenerics)
		default:
			p.plan.generics = append(p.plan.generics, name)
		}
	}
}

// load turns amounts by name into an executor's request.
func (p *planner) load(amounts map[string]float64, at scenario.Source) (l load) {
	l.size = size{p.amount("cpu", amounts[cpuKey], at), p.amount("onHeap", amounts[onHeapKey], at), p.amount("offHeap", amounts[offHeapKey], at)}
	for i, name := range p.plan.generics {
		l.generic[i] = p.amount(name, amounts[name], at)
	}
	return l
}

// amount vets a figure that is to be summed.
func (p *planner) amount(name string, amount float64, at scenario.Source) float64 {
	if amount < 0 || amount > maxAmount {
		p.findings.Errorf(at, "bad-value", "%s must be from 0 to 2^40, not %v", name, amount)
	} else if p.plan.exact && !addsExactly(amount) {
		p.plan.exact = false
		p.findings.Warnf(at, "rounding", "%v (%s) has no exact binary form, so Storm's sums carry rounding errors that can settle a tie; Fairground reproduces most of them, not all", amount, name)
	}
	return amount
}
