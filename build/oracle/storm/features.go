package main

import (
	"slices"
	"strings"
)

// feature changes a scenario's decisions if they differ once it has been switched off.
type feature struct {
	name string
	off  func(*spec)
}

func unset(name string, keys ...string) feature {
	return feature{name, func(s *spec) {
		for _, c := range s.configs() {
			for _, key := range keys {
				delete(c, key)
			}
		}
	}}
}

// swap puts another class in place of one, where that is set.
func swap(key, pkg, class, other string) feature {
	return feature{class, func(s *spec) {
		for _, c := range s.configs() {
			if c[key] == pkg+class {
				c[key] = pkg + other
			}
		}
	}}
}

func onComponents(name string, off func(*component)) feature {
	return feature{name, func(s *spec) { s.eachComponent(off) }}
}

func onNodes(name string, off func(*node)) feature {
	return feature{name, func(s *spec) { s.eachNode(off) }}
}

func withoutRegions(name, kind string) feature {
	return onComponents(name, func(c *component) {
		c.Shared = slices.DeleteFunc(c.Shared, func(r region) bool { return r.Kind == kind })
	})
}

func withoutEvents(name string, is func(event) bool) feature {
	return feature{name, func(s *spec) { s.Events = slices.DeleteFunc(s.Events, is) }}
}

func withoutConstraint(name, key string) feature {
	return feature{name, func(s *spec) {
		for _, c := range s.configs() {
			byComponent, _ := c["topology.ras.constraints"].(map[string]any)
			for _, constraints := range byComponent {
				delete(constraints.(map[string]any), key)
			}
		}
	}}
}

func features() (all []feature) {
	for i, class := range strategies {
		// The first two are the same strategy, so each is told apart from an old one.
		other := strategies[0]
		if i < 2 {
			other = strategies[2]
		}
		all = append(all, swap(strategyKey, strategyPackage, class, other))
	}
	return append(all,
		swap(priorityKey, priorityPackage, priorityRules[0], priorityRules[1]),
		swap(priorityKey, priorityPackage, priorityRules[1], priorityRules[0]),
		swap(priorityKey, priorityPackage, priorityRules[2], priorityRules[0]),
		unset("user guarantees", poolsKey),
		unset("topology priority", "topology.priority"),
		unset("eviction attempts", "resource.aware.scheduler.max.topology.scheduling.attempts"),
		onComponents("CPU", func(c *component) { c.CPU = nil }),
		onComponents("on-heap memory", func(c *component) { c.OnHeap = nil }),
		onComponents("off-heap memory", func(c *component) { c.OffHeap = nil }),
		onComponents("generic resources", func(c *component) { c.Resources = nil }),
		withoutRegions("shared on-heap", "onHeap"),
		withoutRegions("shared off-heap in a worker", "offHeapWorker"),
		withoutRegions("shared off-heap in a node", "offHeapNode"),
		unset("component defaults", "topology.component.cpu.pcore.percent", "topology.component.resources.map",
			"topology.component.resources.onheap.memory.mb", "topology.component.resources.offheap.memory.mb"),
		unset("supervisor defaults", "supervisor.cpu.capacity", "supervisor.memory.capacity.mb", "supervisor.slots.ports", "supervisor.resources.map"),
		onNodes("worker slots", func(n *node) { n.Ports = nil }),
		onNodes("racks", func(n *node) { n.Rack = "" }),
		onNodes("supervisors on one host", func(n *node) { n.Host = "" }),
		unset("maximum heap", "topology.worker.max.heap.size.mb"),
		unset("minimum worker CPU", "storm.worker.min.cpu.pcore.percent"),
		unset("one executor per worker", "topology.ras.one.executor.per.worker"),
		unset("one component per worker", "topology.ras.one.component.per.worker"),
		unset("favoured nodes", "topology.scheduler.favored.nodes"),
		unset("unfavoured nodes", "topology.scheduler.unfavored.nodes"),
		unset("order by proximity", "topology.ras.order.executors.by.proximity.needs"),
		onComponents("groupings", func(c *component) {
			for i := range c.Inputs {
				c.Inputs[i].Grouping = ""
			}
		}),
		unset("isolated machines", "topology.isolate.machines"),
		withoutConstraint("incompatible components", "incompatibleComponents"),
		withoutConstraint("co-location limits", "maxNodeCoLocationCnt"),
		unset("spread components", "topology.spread.components"),
		feature{"a topology's search limit", func(s *spec) {
			for _, t := range s.Topologies {
				delete(t.Config, maxStatesKey)
			}
		}},
		unset("Nimbus's search limit", "resource.aware.scheduler.constraint.max.state.search"),
		onComponents("tasks", func(c *component) { c.Tasks = nil }),
		unset("task limits", "topology.tasks", "topology.max.task.parallelism"),
		unset("acker count", "topology.acker.executors"),
		unset("ackers per worker", "topology.ras.acker.executors.per.worker"),
		unset("acker sizes", "topology.acker.cpu.pcore.percent", "topology.acker.resources.onheap.memory.mb", "topology.acker.resources.offheap.memory.mb"),
		unset("worker estimate", "topology.workers"),
		unset("event loggers", "topology.eventlogger.executors"),
		unset("metrics consumers", "topology.metrics.consumer.register"),
		unset("executor limit", "nimbus.executors.perTopology"),
		unset("strategy whitelist", "nimbus.scheduler.strategy.class.whitelist"),
		withoutEvents("supervisor lost", func(e event) bool { return e.RemoveNode != "" }),
		withoutEvents("supervisor added", func(e event) bool { return e.AddNodes != nil }),
		withoutEvents("host blacklisted", func(e event) bool { return e.DrainNode != "" }),
		withoutEvents("topology killed", func(e event) bool { return e.KillTopology != "" }),
	)
}

// placements lists the decisions that a switch must change: each worker when it is first
// seen, and the evictions. That a worker ends with its node or its topology does not count.
func (a *answer) placements() (lines []string) {
	seen := map[string]bool{}
	for _, m := range a.Moments {
		for _, line := range m.decisions() {
			if !seen[line] || strings.Contains(line, " evicts ") {
				lines = append(lines, line)
			}
			seen[line] = true
		}
	}
	return lines
}
