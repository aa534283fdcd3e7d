package storm

import (
	"math"
	"regexp"
	"strconv"
)

const maxHeapKey = "topology.worker.max.heap.size.mb"

// options are the settings that a topology can override.
type options struct {
	priority int
	strategy strategy
	// unusable is set if Nimbus could not use the strategy, or its scheduler could not read the graph.
	unusable  *verdict
	maxStates int
	maxHeap   float64
	// With both oneExecutor and oneComponent, the first holds.
	oneExecutor, oneComponent bool
	byProximity               bool
	favoured, unfavoured      []string
	maxNodes                  int
	slotMemory                float64
}

func readOptions(c *config, s *settings) options {
	const isolateKey, noClock = "topology.isolate.machines", "a search has no clock, and ends only at its limit of states"
	o := options{
		priority:     c.whole("topology.priority", 29, 0),
		maxStates:    min(s.maxStates, c.whole("topology.ras.constraint.max.state.search", 10_000, 1)),
		maxHeap:      c.positive(maxHeapKey, 768),
		oneExecutor:  c.flag("topology.ras.one.executor.per.worker"),
		oneComponent: c.flag("topology.ras.one.component.per.worker"),
		byProximity:  c.flag("topology.ras.order.executors.by.proximity.needs"),
		favoured:     c.texts(c.get("topology.scheduler.favored.nodes")),
		unfavoured:   c.texts(c.get("topology.scheduler.unfavored.nodes")),
		maxNodes:     c.whole(isolateKey, math.MaxInt32, 1),
		slotMemory:   readSlotMemory(c),
	}
	o.strategy, o.unusable = readStrategy(c, s.allowedStrategies)
	if !o.strategy.roundRobin {
		warnOfWrongStrategy(c, isolateKey, "RoundRobinResourceAwareStrategy")
	}
	if !o.strategy.constrained {
		warnOfWrongStrategy(c, constraintsKey, "ConstraintSolverStrategy")
		warnOfWrongStrategy(c, spreadKey, "ConstraintSolverStrategy")
	}
	warnOfUnmodelled(c, []unmodelled{
		{"scheduling.timeout.seconds.per.topology", "60", noClock},
		{"topology.ras.constraint.max.time.secs", "", noClock},
	})
	return o
}

func warnOfWrongStrategy(c *config, key, needed string) {
	if p := c.get(key); p.Value != nil && c.under != nil && c.own[key].Value != nil {
		c.findings.Warnf(p.Source, "ignored-value", "Storm ignores %s unless %s is %s", key, strategyKey, needed)
	}
}

// readSlotMemory is the heap that the JVM options give a worker, plus its log writer's.
func readSlotMemory(c *config) float64 {
	heap := float64(c.whole("worker.heap.memory.mb", 768, 1))
	// Of those that give a heap, the last holds.
	for _, key := range []string{"worker.childopts", "topology.worker.childopts", "worker.gc.childopts", "topology.worker.gc.childopts"} {
		heap = maxHeapOption(c.get(key).Value, heap)
	}
	if logWriter, set := c.lookup("topology.worker.logwriter.childopts"); set {
		return heap + maxHeapOption(logWriter.Value, 0)
	}
	return heap + 64
}

// maxHeapOption finds the first -Xmx in a text or a list of them, in MB.
func maxHeapOption(value any, fallback float64) float64 {
	options, isList := value.([]any)
	if !isList {
		options = []any{value}
	}
	for _, option := range options {
		text, isText := option.(string)
		if !isText {
			continue
		}
		if found := regexp.MustCompile(`Xmx([0-9]{1,15})([kmgKMG])`).FindStringSubmatch(text); found != nil {
			amount, _ := strconv.ParseFloat(found[1], 64)
			return max(1, float64(amount*map[byte]float64{'k': 1.0 / 1024, 'm': 1, 'g': 1024}[found[2][0]|0x20]))
		}
	}
	return fallback
}
