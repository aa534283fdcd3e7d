package config

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/storm/status"
)

// Properties that a topology can override.
const (
	PriorityKey     = "topology.priority"
	MaxHeapKey      = "topology.worker.max.heap.size.mb"
	MaxStatesKey    = "topology.ras.constraint.max.state.search"
	OneExecutorKey  = "topology.ras.one.executor.per.worker"
	OneComponentKey = "topology.ras.one.component.per.worker"
	MaxNodesKey     = "topology.isolate.machines"
)

// DefaultMaxStates is the default of MaxStatesKey.
const DefaultMaxStates = 10_000

// Options are the settings that a topology can override.
type Options struct {
	// Priority is more urgent when it is lower.
	Priority int
	Strategy Strategy
	// Unschedulable is the status in every round, if Nimbus cannot use the strategy
	// or the scheduler cannot read the topology. Otherwise it is nil.
	Unschedulable *status.Status
	// MaxStates is the lower of the topology's limit and that of Nimbus.
	MaxStates int
	MaxHeap   float64
	// If both are set, OneExecutorPerWorker applies.
	OneExecutorPerWorker, OneComponentPerWorker bool
	OrderByProximity                            bool
	FavoredHosts, UnfavoredHosts                []string
	// MaxNodes applies only to the round robin strategy.
	MaxNodes   int
	SlotMemory float64
}

func readOptions(c *properties, s *Settings) Options {
	o := Options{
		Priority:              c.integer(PriorityKey, 29, 0),
		MaxStates:             min(s.MaxStates, c.integer(MaxStatesKey, DefaultMaxStates, 1)),
		MaxHeap:               c.positiveAmount(MaxHeapKey, 768),
		OneExecutorPerWorker:  c.boolean(OneExecutorKey),
		OneComponentPerWorker: c.boolean(OneComponentKey),
		OrderByProximity:      c.boolean("topology.ras.order.executors.by.proximity.needs"),
		FavoredHosts:          c.texts(c.get("topology.scheduler.favored.nodes")),
		UnfavoredHosts:        c.texts(c.get("topology.scheduler.unfavored.nodes")),
		MaxNodes:              c.integer(MaxNodesKey, math.MaxInt32, 1),
		SlotMemory:            readSlotMemory(c),
	}
	o.Strategy, o.Unschedulable = readStrategy(c, s.AllowedStrategies)
	if !o.Strategy.RoundRobin {
		c.warnIfIgnored(MaxNodesKey, "RoundRobinResourceAwareStrategy")
	}
	if !o.Strategy.ConstraintSolver {
		c.warnIfIgnored(ConstraintsKey, "ConstraintSolverStrategy")
		c.warnIfIgnored(spreadKey, "ConstraintSolverStrategy")
	}
	const noClock = "Fairground limits a search by its number of states, not by time"
	c.warnIfUnmodelled("scheduling.timeout.seconds.per.topology", "60", noClock)
	c.warnIfUnmodelled("topology.ras.constraint.max.time.secs", "", noClock)
	return o
}

// SearchLimitKey names the property that sets a topology's MaxStates.
func (s *Settings) SearchLimitKey(o *Options) string {
	if o.MaxStates == s.MaxStates {
		return NimbusMaxStatesKey
	}
	return MaxStatesKey
}

// readSlotMemory returns the heap that the JVM options give a worker, plus that
// of its log writer (Cluster.getAssignedMemoryForSlot).
func readSlotMemory(c *properties) float64 {
	const defaultLogWriterHeap = 64
	heap := float64(c.integer("worker.heap.memory.mb", 768, 1))
	// The last of these that has an -Xmx option applies.
	keys := []string{"worker.childopts", "topology.worker.childopts", "worker.gc.childopts", "topology.worker.gc.childopts"}
	for _, key := range keys {
		heap = parseXmx(c.get(key).Value, heap)
	}
	logWriter, isSet := c.lookup("topology.worker.logwriter.childopts")
	if !isSet {
		return heap + defaultLogWriterHeap
	}
	return heap + parseXmx(logWriter.Value, 0)
}

// parseXmx returns the first -Xmx option in a text or a list of texts, in MB.
func parseXmx(value any, fallback float64) float64 {
	options, isList := value.([]any)
	if !isList {
		options = []any{value}
	}
	for _, option := range options {
		text, isText := option.(string)
		if !isText {
			continue
		}
		match := regexp.MustCompile(`Xmx([0-9]{1,15})([kmgKMG])`).FindStringSubmatch(text)
		if match != nil {
			amount, _ := strconv.ParseFloat(match[1], 64)
			unitMB := map[string]float64{"k": 1.0 / 1024, "m": 1, "g": 1024}[strings.ToLower(match[2])]
			return max(1, float64(amount*unitMB))
		}
	}
	return fallback
}
