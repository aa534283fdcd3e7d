package storm

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	resourcesKey = "topology.component.resources.map"
	maxTasksKey  = "topology.max.task.parallelism"
)

// newGraph does to a topology what Nimbus does at its submission.
func (p *planner) newGraph(t *scenario.Topology) *graph {
	c := newConfig(t.Config, p.config, p.findings)
	g := &graph{options: readOptions(c, &p.plan.settings), byName: map[string]*component{}}
	if len(t.Components) > maxComponents {
		p.findings.Errorf(t.Source, "limit", "%q has %d components; the limit is %d", t.Name, len(t.Components), maxComponents)
		return g
	}
	names := c.amounts(c.get(resourcesKey))
	for _, component := range t.Components {
		maps.Copy(names, component.Resources)
	}
	p.meetGenerics(names, t.Source)
	p.addComponents(g, t, c)
	p.addSystemComponents(g, c, t.Source)
	if g.strategy.constrained {
		g.readConstraints(c)
	}
	p.warnOfTopologyConfig(c)
	if !p.findings.Failed() && p.withinLimits(g, t) {
		g.numberExecutors()
		p.vet(g, t)
	}
	return g
}

// addSystemComponents adds the ackers, the event loggers and the metrics consumers.
// The first two follow from an estimate of the number of workers.
func (p *planner) addSystemComponents(g *graph, c *config, at scenario.Source) {
	const ackersKey, loggersKey = "topology.acker.executors", "topology.eventlogger.executors"
	sized := func(prefix string) load {
		amounts := componentDefaults(c)
		amounts[cpuKey] = c.amount(prefix+cpuKey, amounts[cpuKey])
		for _, key := range []string{onHeapKey, offHeapKey} {
			amounts[key] = c.amount(prefix+"resources."+key, amounts[key])
		}
		return p.load(amounts, at)
	}
	system := func(name string, count int, request load) *component {
		return g.add(&component{name: name, system: true, parallelism: count, tasks: count, load: request})
	}
	ackerLoad, consumerLoad, heap := sized("topology.acker."), sized("topology.metrics.consumer."), 0.0
	for _, own := range g.declared {
		heap += float64(own.load.onHeap * float64(own.tasks))
	}
	ackers := c.whole(ackersKey, c.whole("topology.workers", 1, 1), 0)
	heap += float64(ackerLoad.memory() * float64(min(ackers, c.whole(maxTasksKey, ackers, 1))))
	workers := java.Int(math.Ceil(heap / g.maxHeap))

	if g.ackersPerWorker = c.whole("topology.ras.acker.executors.per.worker", 1, 0); !c.has(ackersKey) {
		ackers = workers * g.ackersPerWorker
	} else if g.ackersPerWorker = 0; workers > 0 {
		g.ackersPerWorker = (ackers + workers - 1) / workers
	}
	g.acker = system("__acker", ackers, ackerLoad)
	if loggers, set := c.lookup(loggersKey); set {
		system("__eventlogger", c.wholeOf(loggers, workers, 0), p.load(componentDefaults(c), at))
	}
	seen := map[string]int{}
	for _, consumer := range c.items(c.get("topology.metrics.consumer.register")) {
		class, count := "", 1
		for _, f := range c.fields(consumer) {
			switch f.key {
			case "class":
				class = c.textOf(f.Property, "")
			case "parallelism.hint":
				count = c.wholeOf(f.Property, 1, 0)
			}
		}
		if seen[class]++; class == "" {
			c.refuse(consumer, "a map with a class")
		} else if seen[class] > 1 {
			class += "#" + strconv.Itoa(seen[class])
		}
		system("__metrics_"+class, count, consumerLoad)
	}
}

func (p *planner) withinLimits(g *graph, t *scenario.Topology) bool {
	executors, tasks := 0, 0
	for _, c := range g.components {
		executors, tasks = executors+min(c.executors, maxExecutors+1), tasks+min(c.tasks, maxTasks+1)
	}
	if p.executors += executors * valueOr(t.Count, 1); executors > maxExecutorsEach {
		p.findings.Errorf(t.Source, "limit", "with its ackers, %q has more than %d executors, which is the limit", t.Name, maxExecutorsEach)
	} else if p.executors > maxExecutors {
		p.findings.Errorf(t.Source, "limit", "with %q the topologies have more than %d executors, which is the limit", t.Name, maxExecutors)
	} else if tasks > maxTasks {
		p.findings.Errorf(t.Source, "limit", "%q has more than %d tasks, which is the limit", t.Name, maxTasks)
	}
	return !p.findings.Failed()
}

// vet makes the checks by which Nimbus rejects a topology.
func (p *planner) vet(g *graph, t *scenario.Topology) {
	// The check of the heap counts off-heap memory too, and sees only the topology's
	// own settings, so that a size left to the cluster's default passes.
	own := newConfig(t.Config, nil, p.findings)
	defaults := map[string]float64{}
	for _, key := range []string{onHeapKey, offHeapKey} {
		defaults[key] = own.amount("topology.component.resources."+key, 0)
	}
	maps.Copy(defaults, own.amounts(own.get(resourcesKey)))
	largest, name, executors := 0.0, "", 0
	for i := range t.Components {
		if asked := requestOf(&t.Components[i], defaults); asked[onHeapKey]+asked[offHeapKey] > largest {
			largest, name = asked[onHeapKey]+asked[offHeapKey], t.Components[i].Name
		}
		executors += g.components[i].parallelism
	}
	var v verdict
	switch g.numbered = largest <= g.maxHeap; {
	case !g.numbered:
		v = because(report.MaxHeap, "%s asks for %s on and off the heap together, which is %s more than %s (%s)",
			name, megabytes(largest), megabytes(largest-g.maxHeap), maxHeapKey, megabytes(g.maxHeap))
		v.short("heap", largest, g.maxHeap, "")
	case executors > p.plan.maxExecutors:
		v = because(report.MaxExecutors, "it has %d executors, which is %d more than nimbus.executors.perTopology (%d)", executors, executors-p.plan.maxExecutors, p.plan.maxExecutors)
		v.short("executors", float64(executors), float64(p.plan.maxExecutors), "")
	default:
		return
	}
	g.refusal = &v
	p.findings.Warnf(t.Source, "rejected", "Nimbus rejects %q: %s", t.Name, v.reason.Message)
}

func (p *planner) warnOfTopologyConfig(c *config) {
	for _, name := range slices.Sorted(maps.Keys(c.own)) {
		if p.nimbusKeys[name] {
			p.findings.Warnf(c.own[name].Source, "ignored-value", "%s is a setting of the cluster, so it does nothing in a topology", name)
		}
	}
	maps.Copy(c.asked, p.config.asked)
	c.warnOfMisspellings(c.asked)
}
