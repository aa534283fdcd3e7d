package storm

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// addComponents adds the user's own.
func (p *planner) addComponents(g *graph, t *scenario.Topology, c *config) {
	defaults, most := componentDefaults(c), c.whole(maxTasksKey, maxTasks+1, 1)
	for _, written := range t.Components {
		parallelism := valueOr(written.Parallelism, 1)
		tasks := valueOr(written.Tasks, c.whole("topology.tasks", parallelism, 0))
		switch {
		case g.byName[written.Name] != nil:
			p.findings.Errorf(written.Source, "duplicate-name", "two components of %q are named %q", t.Name, written.Name)
		case strings.HasPrefix(written.Name, "__"):
			p.findings.Errorf(written.Source, "bad-value", "%q starts with __, which Storm keeps for its own components", written.Name)
		case parallelism < 1 || tasks < 0:
			p.findings.Errorf(written.Source, "bad-value", "%q needs a parallelism of at least 1, and its tasks cannot be negative", written.Name)
		}
		added := g.add(&component{name: written.Name, parallelism: parallelism, tasks: min(tasks, most)})
		added.load = p.load(requestOf(&written, defaults), written.Source)
		for _, shared := range written.Shared {
			added.regions |= p.addRegion(g, shared, written.Source)
		}
	}
	for i, written := range t.Components {
		for _, input := range written.Inputs {
			p.addInput(g, g.components[i], input, written.Source)
		}
	}
	g.link()
}

// componentDefaults is what a component asks for unless it says otherwise.
func componentDefaults(c *config) map[string]float64 {
	amounts := map[string]float64{
		cpuKey:     c.amount("topology.component."+cpuKey, 10),
		onHeapKey:  c.amount("topology.component.resources."+onHeapKey, 128),
		offHeapKey: c.amount("topology.component.resources."+offHeapKey, 0),
	}
	maps.Copy(amounts, c.amounts(c.get(resourcesKey)))
	return amounts
}

func requestOf(c *scenario.Component, defaults map[string]float64) map[string]float64 {
	amounts := maps.Clone(defaults)
	amounts[cpuKey] = valueOr(c.CPU, amounts[cpuKey])
	amounts[onHeapKey] = float64(valueOr(c.OnHeap, scenario.Megabytes(amounts[onHeapKey])))
	amounts[offHeapKey] = float64(valueOr(c.OffHeap, scenario.Megabytes(amounts[offHeapKey])))
	for _, name := range slices.Sorted(maps.Keys(c.Resources)) {
		amounts[resourceKey(name)] = c.Resources[name]
	}
	return amounts
}

func valueOr[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}

func (p *planner) addRegion(g *graph, shared scenario.SharedMemory, at scenario.Source) regionSet {
	r := region{name: shared.Name}
	switch amount := p.amount(shared.Name, float64(shared.Size), at); shared.Kind {
	case scenario.SharedOnHeap:
		r.perWorker.onHeap = amount
	case scenario.SharedOffHeapWorker:
		r.perWorker.offHeap = amount
	case scenario.SharedOffHeapNode:
		r.perNode = amount
	default:
		p.findings.Errorf(at, "bad-value", "the kind of %q must be onHeap, offHeapWorker or offHeapNode, not %.80q", shared.Name, shared.Kind)
	}
	i := slices.IndexFunc(g.regions, func(other region) bool { return other.name == r.name })
	switch {
	case i >= 0 && g.regions[i] != r:
		p.findings.Errorf(at, "bad-value", "the shared region %q has another kind or size elsewhere in this topology", r.name)
	case i >= 0:
	case len(g.regions) == maxRegions:
		p.findings.Errorf(at, "limit", "with %q the topology has more than %d shared regions, which is the limit", r.name, maxRegions)
		return 0
	default:
		i, g.regions = len(g.regions), append(g.regions, r)
		g.shared.grow(&r.perWorker)
		if g.shared.offHeap += r.perNode; r.perNode > 0 {
			g.nodeRegions |= 1 << i
		}
	}
	return 1 << i
}

func (p *planner) addInput(g *graph, bolt *component, input scenario.Input, at scenario.Source) {
	if input.From == systemComponent {
		p.readsSystem(g, bolt, at)
		return
	}
	from := g.byName[input.From]
	if from == nil {
		p.findings.Errorf(at, "unknown-name", "%q reads from %q, which is no component of this topology%s", bolt.name, input.From, suggestion(input.From, g.byName))
		return
	}
	if !slices.Contains(bolt.parents, from) {
		bolt.parents = append(bolt.parents, from)
	}
	// Flux and the Storm UI write LOCAL_OR_SHUFFLE and local_or_shuffle.
	switch strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(cmp.Or(input.Grouping, "shuffle"))) {
	case "shuffle", "localorshuffle":
		bolt.shuffled = append(bolt.shuffled, from)
	case "fields", "partialkey", "all", "global", "direct", "none", "custom":
	default:
		p.findings.Errorf(at, "bad-value", "a grouping is shuffle, localOrShuffle, fields, partialKey, all, global, direct, none or custom, not %.80q", input.Grouping)
	}
}

// systemComponent is the source of ticks, which Nimbus adds to every topology.
const systemComponent = "__system"

// readsSystem follows TopologyDetails.computeComponentMap, which looks for a bolt's inputs among the
// user's components alone. Nimbus accepts the topology, and its scheduler then throws in every round.
func (p *planner) readsSystem(g *graph, bolt *component, at scenario.Source) {
	v := because(report.SystemInput, "%s reads from %s. Nimbus accepts that, but the scheduler throws an exception when it builds the topology's graph; "+
		"delete the stream, and set topology.tick.tuple.freq.secs to get ticks", bolt.name, systemComponent)
	v.status = internalError
	g.unusable, bolt.readsSystem = cmp.Or(g.unusable, &v), true
	p.findings.Warnf(at, "system-input", "this topology is never scheduled: %s", v.reason.Message)
}

func suggestion[T any](name string, known map[string]T) string {
	if nearest := finding.Nearest(name, slices.Sorted(maps.Keys(known))); nearest != "" {
		return `; did you mean "` + nearest + `"?`
	}
	return ""
}

// link orders the user's components and their children as Storm's tables do. On their
// way to the scheduler, spouts and bolts each pass through the builder's two tables,
// one that Thrift reads and one that it copies.
func (g *graph) link() {
	byName := func(list []*component, capacity int) []*component {
		return java.MapOrder(list, capacity, func(c *component) int32 { return java.StringHash(c.name) })
	}
	var spouts, bolts []*component
	for _, c := range g.components {
		if len(c.parents) == 0 && !c.readsSystem {
			spouts = append(spouts, c)
		} else {
			bolts = append(bolts, c)
		}
	}
	for _, list := range []*[]*component{&spouts, &bolts} {
		for _, capacity := range []int{java.DefaultCapacity, java.DefaultCapacity, 2 * len(*list), len(*list)} {
			*list = byName(*list, capacity)
		}
	}
	g.declared = byName(slices.Concat(spouts, bolts), java.DefaultCapacity)
	for _, bolt := range bolts {
		for _, parent := range bolt.parents {
			parent.children = append(parent.children, bolt)
		}
	}
	for _, c := range g.components {
		c.children = byName(c.children, java.DefaultCapacity)
	}
}
