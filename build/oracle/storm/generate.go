package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	strategyKey  = "topology.scheduler.strategy"
	priorityKey  = "resource.aware.scheduler.priority.strategy"
	poolsKey     = "resource.aware.scheduler.user.pools"
	maxStatesKey = "topology.ras.constraint.max.state.search"

	strategyPackage = "org.apache.storm.scheduler.resource.strategies.scheduling."
	priorityPackage = "org.apache.storm.scheduler.resource.strategies.priority."
)

var (
	strategies = []string{
		"DefaultResourceAwareStrategy", "GenericResourceAwareStrategy", "DefaultResourceAwareStrategyOld",
		"GenericResourceAwareStrategyOld", "RoundRobinResourceAwareStrategy", "ConstraintSolverStrategy",
	}
	priorityRules = []string{"DefaultSchedulingPriorityStrategy", "FIFOSchedulingPriorityStrategy", "GenericResourceAwareSchedulingPriorityStrategy"}
	// Several of these names share a bucket of a small hash table.
	userNames      = []string{"ana", "bo", "chen", "dara", "eli", "fay", "gus"}
	componentNames = []string{"read", "parse", "split", "count", "join", "Enrich", "filter", "score", "sink", "A", "Q", "a", "q", "_tap", "zähler", "rank", "store"}
	genericNames   = []string{"gpu.count", "disk", "network.mbps"}
)

// generator draws one scenario. Its amounts are multiples of a quarter, which add exactly, unless decimal is set.
type generator struct {
	*rand.Rand
	decimal bool
	// scale multiplies the cluster and the parallelism, to reach large hash tables.
	scale           int
	generics, users []string
	hosts           []string
	// contested has several users want a small cluster. In a mirrored one, CPU and
	// memory trade places from node to node, so that their mean shares tie.
	contested, mirrored bool
	spec
}

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

func (g *generator) percent(n int) bool { return g.IntN(100) < n }

func (g *generator) between(least, most int) int { return least + g.IntN(most-least+1) }

func (g *generator) some(names []string, most int) []string {
	names = slices.Clone(names)
	g.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names[:min(len(names), g.between(1, most))]
}

func (g *generator) amount(options ...float64) float64 {
	switch amount := pick(g, options...); {
	case g.decimal && g.percent(60):
		return math.Round(amount*10+float64(g.between(1, 9))) / 10
	case g.percent(10):
		return amount + pick(g, 0.25, 0.5)
	default:
		return amount
	}
}

// maybe sets a property in that percentage of scenarios.
func (g *generator) maybe(percent int, c config, key string, value any) {
	if g.percent(percent) {
		c[key] = value
	}
}

func generate(seed uint64, decimal bool) question {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 5)), decimal: decimal, scale: 1, spec: spec{Scheduler: "storm", Config: config{}}}
	nodes, topologies := g.between(1, 8), g.between(1, 7)
	g.users = g.some(userNames, 5)
	if g.percent(45) {
		g.generics = g.some(genericNames, 3)
	}
	switch theme := g.IntN(100); {
	case theme < 8:
		g.scale = g.between(3, 8)
	case theme < 24:
		g.mirrored, g.generics, nodes = true, nil, 2*g.between(1, 4)
	case theme < 54:
		g.contested, g.users, g.generics, nodes, topologies = true, userNames, g.some(genericNames, 2), g.between(2, 4), g.between(4, 8)
	}
	// Nearly all but the smallest get a low search limit, as Storm takes seconds to use up its own in every round.
	limit := pick(g, 30, 100, 100, 400) + 30*g.scale
	if topologies > 1 || g.scale > 1 || g.percent(50) {
		g.Config[maxStatesKey] = limit
	}
	g.configureCluster()
	g.Nodes = g.nodes(nodes * g.scale)
	for i := range topologies {
		g.Topologies = append(g.Topologies, g.topology(fmt.Sprintf("%s%d", pick(g, "etl", "web", "ml-", "Log"), i)))
	}
	g.addEvents()
	if g.percent(20) {
		g.makeDefaults(pick(g, g.Topologies...).Config)
	}
	if g.scale == 1 && g.percent(2) {
		delete(g.Config, maxStatesKey)
	}
	return question{Scenario: g.spec, UntilMs: 50_000}
}

func (g *generator) configureCluster() {
	c := g.Config
	g.maybe(70, c, priorityKey, priorityPackage+pick(g, priorityRules...))
	if len(g.generics) > 0 {
		g.maybe(40, c, priorityKey, priorityPackage+priorityRules[2])
		g.maybe(40, c, "supervisor.resources.map", map[string]any{g.generics[0]: g.between(1, 8)})
	}
	if g.contested {
		c["supervisor.resources.map"] = map[string]any{g.generics[0]: g.between(3, 10), g.generics[len(g.generics)-1]: g.between(3, 10)}
	}
	g.maybe(15, c, "resource.aware.scheduler.constraint.max.state.search", g.between(6, 30)*g.scale)
	g.maybe(25, c, "resource.aware.scheduler.max.topology.scheduling.attempts", g.between(1, 2))
	g.maybe(25, c, "storm.worker.min.cpu.pcore.percent", g.amount(25, 50, 100, 150))
	g.maybe(10, c, "nimbus.monitor.freq.secs", pick(g, 7, 15))
	g.maybe(12, c, "nimbus.executors.perTopology", g.between(5, 16)*g.scale)
	g.maybe(40, c, "topology.worker.max.heap.size.mb", g.amount(512, 1024, 2048, 4096))
	g.maybe(20, c, "supervisor.memory.capacity.mb", g.amount(3072, 8192))
	g.maybe(20, c, "supervisor.cpu.capacity", g.amount(300, 800))
	g.maybe(15, c, "supervisor.slots.ports", g.ports())
	g.maybe(15, c, "topology.component.resources.onheap.memory.mb", g.amount(64, 256, 900))
	g.maybe(15, c, "topology.component.cpu.pcore.percent", g.amount(5, 30))
	g.maybe(10, c, "worker.childopts", "-server -Xmx2G")
	var allowed []string
	for _, name := range strategies[:g.between(3, 5)] {
		allowed = append(allowed, strategyPackage+name)
	}
	g.maybe(12, c, "nimbus.scheduler.strategy.class.whitelist", allowed)
	pools := map[string]any{}
	for _, user := range g.some(g.users, 4) {
		pool := map[string]any{"cpu": pick(g, 0, 200, 600, 2000) * g.scale, "memory": pick(g, 0, 2048, 8192, 20_000) * g.scale}
		for _, name := range g.generics {
			g.maybe(50, pool, name, g.between(0, 12))
		}
		pools[user] = pool
	}
	g.maybe(70, c, poolsKey, pools)
}

// makeDefaults moves most of a topology's settings to the cluster, where Nimbus reads some of them differently.
func (g *generator) makeDefaults(c config) {
	for _, key := range slices.Sorted(maps.Keys(c)) {
		if g.percent(75) {
			g.Config[key] = c[key]
			delete(c, key)
		}
	}
}

func (g *generator) ports() (ports []int) {
	first, stride := pick(g, 6700, 6700, 6700, 9995, 31000), pick(g, 1, 1, 1, 2, 16)
	for i := range pick(g, 1, 2, 3, 4, 6, 8, 14, 30) {
		ports = append(ports, first+i*stride)
	}
	return ports
}

func (g *generator) nodes(count int) (nodes []node) {
	racks, varied, shared := pick(g, 1, 1, 2, 3, 5), g.percent(60), g.percent(25)
	for i := range count {
		n := node{Name: fmt.Sprintf("sup-%d", len(g.hosts)), Resources: map[string]int{}}
		if g.percent(30) {
			n.Name = fmt.Sprintf("%08x", g.Uint32())
		}
		if racks > 1 {
			n.Rack = fmt.Sprintf("/rack%d", g.IntN(racks))
		}
		if shared && i > 0 && g.percent(50) {
			n.Host, n.Rack = cmp.Or(nodes[i-1].Host, nodes[i-1].Name), nodes[i-1].Rack
		}
		if varied {
			n.Resources["cpu"], n.Resources["memory"] = pick(g, 100, 200, 400, 400, 800, 1600), pick(g, 1024, 2048, 4096, 4096, 8192, 16384)
		}
		if g.mirrored {
			n.Resources["cpu"], n.Resources["memory"] = 400<<(i%2), 8192>>(i%2)
			if i%4 >= 2 {
				n.Resources["cpu"], n.Resources["memory"] = 600, 6144
			}
		}
		if varied && g.percent(60) {
			n.Ports = g.ports()
		}
		for _, name := range g.generics {
			if g.percent(60) {
				n.Resources[name] = pick(g, 1, 2, 4, 10, 40)
			}
		}
		nodes, g.hosts = append(nodes, n), append(g.hosts, cmp.Or(n.Host, n.Name))
	}
	return nodes
}

func (g *generator) topology(name string) topology {
	t := topology{Name: name, User: pick(g, g.users...), Submit: millis(pick(g, 0, 0, 400, 3000, 10_000, 12_500, 21_000)), Config: config{}}
	names := g.some(componentNames, pick(g, 2, 4, 4, 6, 15))
	regions := []region{{"dict", "onHeap", g.amount(64, 200, 500)}, {"buffer", "offHeapWorker", g.amount(128, 700)}, {"cache", "offHeapNode", g.amount(256, 700, 1500)},
		{"model", pick(g, "onHeap", "offHeapWorker", "offHeapNode"), g.amount(100, 300)}}
	if g.percent(55) {
		regions = nil
	}
	for i := range names {
		t.Components = append(t.Components, g.component(names, i, regions))
	}
	g.configureTopology(t.Config, names)
	return t
}

func (g *generator) component(names []string, i int, regions []region) component {
	c := component{Name: names[i], Parallelism: g.between(1, max(2, 14/len(names))*g.scale)}
	if g.percent(25) {
		c.Tasks = new(pick(g, 0, 1, c.Parallelism+1, 2*c.Parallelism, 8*c.Parallelism, 16*c.Parallelism, g.between(1, 40)))
	}
	if g.percent(70) {
		c.CPU = new(g.amount(0, 5, 10, 20, 25, 50, 100))
	}
	if g.percent(70) {
		c.OnHeap = new(g.amount(0, 32, 64, 128, 128, 256, 256, 384, 512))
	}
	if g.percent(25) {
		c.OffHeap = new(g.amount(32, 128, 256, 400))
	}
	if len(g.generics) > 0 && (g.percent(25) || g.contested && g.percent(20)) {
		c.Resources = map[string]float64{pick(g, g.generics...): g.amount(0, 1, 1, 1, 2)}
	}
	for _, r := range regions {
		if g.percent(25) {
			c.Shared = append(c.Shared, r)
		}
	}
	sources := names[:i]
	if g.percent(2) || i > 0 && g.percent(10) {
		sources = names // This makes a cycle, or leaves no spout.
	}
	if len(sources) > 0 && g.percent(88) {
		for _, from := range g.some(sources, 3) {
			c.Inputs = append(c.Inputs, input{from, pick(g, "", "", "shuffle", "localOrShuffle", "fields", "fields", "partialKey", "all", "global", "none")})
		}
	}
	return c
}

func (g *generator) configureTopology(c config, names []string) {
	strategy := pick(g, strategies...)
	if g.mirrored && g.percent(50) {
		strategy = "GenericResourceAwareStrategyOld"
	}
	g.maybe(85, c, strategyKey, strategyPackage+strategy)
	g.maybe(1, c, strategyKey, strategyPackage+"NoSuchStrategy")
	g.maybe(60, c, "topology.priority", pick(g, 0, 5, 10, 20, 29, 40))
	g.maybe(35, c, "topology.worker.max.heap.size.mb", g.amount(384, 512, 1024, 2048, 8192))
	g.maybe(8, c, maxStatesKey, g.between(3, 30))
	g.maybe(8, c, "topology.ras.one.executor.per.worker", true)
	g.maybe(12, c, "topology.ras.one.component.per.worker", true)
	g.maybe(30, c, "topology.ras.order.executors.by.proximity.needs", true)
	g.maybe(20, c, "topology.scheduler.favored.nodes", append(g.some(g.hosts, 3), pick(g, "elsewhere", g.hosts[0])))
	g.maybe(20, c, "topology.scheduler.unfavored.nodes", g.some(g.hosts, 3))
	g.maybe(25, c, "topology.acker.executors", g.between(0, 6))
	g.maybe(20, c, "topology.ras.acker.executors.per.worker", g.between(0, 3))
	g.maybe(15, c, "topology.acker.resources.onheap.memory.mb", g.amount(0, 32, 300))
	g.maybe(10, c, "topology.acker.resources.offheap.memory.mb", g.amount(64, 256))
	g.maybe(10, c, "topology.acker.cpu.pcore.percent", g.amount(0, 40))
	g.maybe(12, c, "topology.workers", g.between(2, 12))
	g.maybe(15, c, "topology.eventlogger.executors", pick[any](g, nil, 1, 3))
	g.maybe(8, c, "topology.tasks", g.between(1, 8))
	g.maybe(10, c, "topology.max.task.parallelism", g.between(1, 5))
	g.maybe(10, c, "topology.component.resources.offheap.memory.mb", g.amount(64, 200))
	g.maybe(10, c, "topology.component.resources.onheap.memory.mb", g.amount(96, 400))
	g.maybe(10, c, "topology.worker.childopts", pick[any](g, "-Xms1g -Xmx1536m", []string{"-ea", "-Xmx900k"}, "-verbose"))
	g.maybe(5, c, "topology.worker.gc.childopts", "-Xmx3g")
	g.maybe(5, c, "topology.worker.logwriter.childopts", pick[any](g, nil, "-Xmx128M"))
	g.maybe(5, c, "worker.heap.memory.mb", 1000)
	if len(g.generics) > 0 {
		g.maybe(6, c, "topology.component.resources.map", map[string]any{g.generics[0]: g.amount(0.25, 1), "cpu.pcore.percent": 15})
	}
	if g.percent(12) {
		var consumers []any
		for range g.between(1, 3) {
			consumers = append(consumers, map[string]any{"class": pick(g, "example.Logger", "example.Graphite"), "parallelism.hint": g.between(1, 3)})
		}
		c["topology.metrics.consumer.register"] = consumers
		g.maybe(50, c, "topology.metrics.consumer.resources.onheap.memory.mb", g.amount(32, 300))
		g.maybe(50, c, "topology.metrics.consumer.cpu.pcore.percent", g.amount(1, 35))
	}
	if strategy == "RoundRobinResourceAwareStrategy" || g.percent(3) {
		g.maybe(60, c, "topology.isolate.machines", g.between(1, 3)*g.scale)
	}
	if strategy == "ConstraintSolverStrategy" || g.percent(3) {
		g.constrain(c, append(slices.Clone(names), "__acker", "absent"))
	}
}

func (g *generator) constrain(c config, names []string) {
	var pairs [][]string
	byComponent := map[string]any{}
	for _, name := range g.some(names, 3) {
		constraints := config{}
		g.maybe(55, constraints, "incompatibleComponents", pick[any](g, pick(g, names...), g.some(names, 3)))
		g.maybe(65, constraints, "maxNodeCoLocationCnt", g.between(0, 4))
		pairs, byComponent[name] = append(pairs, []string{name, pick(g, names...)}), constraints
	}
	c["topology.ras.constraints"] = pick[any](g, pairs, byComponent, byComponent)
	g.maybe(35, c, "topology.spread.components", g.some(names, 2))
}

func (g *generator) addEvents() {
	for range pick(g, 0, 1, 2, 3, 4) {
		e := event{At: millis(pick(g, 2000, 10_000, 15_000, 22_000, 30_000, 33_300))}
		switch g.IntN(8) {
		case 0, 1, 2:
			e.RemoveNode = pick(g, g.Nodes...).Name
		case 3, 4:
			e.DrainNode = pick(g, g.Nodes...).Name
		case 5:
			e.AddNodes = g.nodes(g.between(1, 3))
		default:
			e.KillTopology = pick(g, g.Topologies...).Name
		}
		g.Events = append(g.Events, e)
	}
	// Now and then a name is used again, after its topology has been killed.
	again := pick(g, g.Topologies...).Name
	if g.percent(10) {
		g.Events = append(g.Events, event{At: millis(25_000), KillTopology: again})
		g.Topologies = append(g.Topologies, g.topology(again))
		g.Topologies[len(g.Topologies)-1].Submit = millis(25_000)
	}
}
