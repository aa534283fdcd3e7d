package strategy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
	"github.com/fairground-sim/fairground/core/internal/storm/config"
	"github.com/fairground-sim/fairground/core/internal/storm/resources"
	"github.com/fairground-sim/fairground/core/internal/storm/status"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/report"
)

// explain gives the reason for the search's furthest failure. Succeeded says that Storm calls the search a success.
func (s *search) explain(succeeded bool) status.Status {
	t, f := s.topology, s.furthest
	if f == nil {
		return status.Because(report.SearchLimit,
			"its search ran out of time with %d of %d executors placed", t.Placed+s.index, len(t.Executors))
	}
	// The bound ackers that come after the failed executor in the order were placed too.
	ackersAhead := min(f.boundAckers, max(0, s.firstAcker+f.boundAckers-f.index))
	why := s.explainRefusal()
	why.Reason.Message = fmt.Sprintf("with %d of %d executors placed, no node can take the next executor of %s: %s%s",
		t.Placed+f.index+ackersAhead, len(t.Executors), s.componentAt(f.index).Name, why.Reason.Message, f.listCauses())
	if f.tried < f.isolated {
		why.Addf("The round robin tries only the %d of its %d nodes that follow the last one used", f.tried, f.isolated)
	}
	switch {
	case succeeded:
		why.Addf("Storm still reports it as scheduled, and runs it without that executor")
	case s.outOfTime():
		why.Addf("The search for another arrangement ran out of time")
	case s.overLimit():
		why.Addf("The search for another arrangement stopped at its limit of %d states (%s)",
			t.MaxStates, s.Cluster.Setup.SearchLimitKey(&t.Options))
		why.AddShortfall("states", float64(s.states), float64(t.MaxStates), "")
	}
	return why
}

// explainRefusal describes the refusal that came closest to a fit.
func (s *search) explainRefusal() (why status.Status) {
	f, r := s.furthest, s.furthest.closest
	hasNoIsolatedNode := f.node == nil && s.topology.Strategy.RoundRobin && len(s.Topography.root.nodes) > 0
	switch {
	case f.fitsOutside || hasNoIsolatedNode:
		why = status.Because(report.Isolation,
			"it may use only nodes that no other topology uses, up to %s; it has %d, and needs at least 1 more",
			config.MaxNodesKey, f.isolated)
		why.AddShortfall("nodes", float64(f.isolated+1), float64(f.isolated), "")
	case f.node == nil:
		why = status.Because(report.OutOfSlots, AllBlacklisted)
		why.AddShortfall("slots", 1, 0, "")
	case r.check == workerHeap:
		why = status.Because(report.MaxHeap, "it needs %s of heap with its shared regions, which is %s more than %s (%s)",
			resources.Megabytes(r.needed), resources.Megabytes(r.needed-r.available),
			config.MaxHeapKey, resources.Megabytes(r.available))
		why.AddShortfall("heap", r.needed, r.available, "")
	case r.check == freeSlot:
		more := s.estimateMissingSlots()
		why = status.Because(report.OutOfSlots, "the nodes with room have no free slot, and %s; it has %s and needs about %d more",
			describeWorkerLimit(s.topology), textfmt.Count(f.workers, "slot"), more)
		why.AddShortfall("slots", float64(f.workers+more), float64(f.workers), "")
	case r.check == coLocationLimit:
		why = status.Because(report.Constraint,
			"each node with room already has as many as its constraint allows (%d); it needs at least 1 more node",
			s.componentAt(f.index).MaxPerNode)
		why.AddShortfall("executors", r.needed, r.available, f.node.Name)
		if s.overLimit() {
			why.Reason.Code = report.SearchLimit
		}
	default:
		names := s.Cluster.Setup.Generics
		why = status.Because(status.OutOf(r.kind), "it needs %s, and the node that comes closest, %s, has %s, which is %s short",
			names.Describe(r.kind, r.needed), f.node.Name,
			resources.Amount(r.kind, r.available), resources.Amount(r.kind, r.needed-r.available))
		why.AddShortfall(names.Name(r.kind), r.needed, r.available, f.node.Name)
	}
	return why
}

// listCauses counts the nodes by the cause of their refusal, if there was more than one cause.
func (f *failure) listCauses() string {
	if len(f.causes) < 2 {
		return ""
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(f.causes)) {
		parts = append(parts, fmt.Sprintf("%s on %d", name, f.causes[name]))
	}
	return fmt.Sprintf(" (of %d nodes, the limit is %s)", f.tried, strings.Join(parts, ", "))
}

// estimateMissingSlots estimates how many workers the failed executor and those after it would fill.
func (s *search) estimateMissingSlots() (slots int) {
	t, f := s.topology, s.furthest
	// heap holds the heap in the latest worker of each component that needs
	// workers of its own. The other components share the entry for nil.
	heap := map[*config.Component]float64{}
	for i := f.index; i < len(s.order); i++ {
		if i >= s.firstAcker && i < s.firstAcker+f.boundAckers {
			continue
		}
		c := s.componentAt(i)
		key := c
		if !t.OneComponentPerWorker && len(c.Incompatible) == 0 {
			key = nil
		}
		used, started := heap[key]
		if !started || t.OneExecutorPerWorker || used+c.Request.OnHeap > t.MaxHeap {
			slots++
			used = 0
		}
		heap[key] = used + c.Request.OnHeap
	}
	return slots
}

// describeWorkerLimit says why an executor cannot join one of the existing workers.
func describeWorkerLimit(t *cluster.Topology) string {
	limit := "a worker holds at most " + resources.Megabytes(t.MaxHeap) + " of heap"
	switch {
	case t.OneExecutorPerWorker:
		return "a worker holds one executor"
	case t.OneComponentPerWorker:
		limit += " and one component"
	case slices.ContainsFunc(t.Components, func(c *config.Component) bool { return len(c.Incompatible) > 0 }):
		limit += " and no incompatible components"
	}
	if t.Placed > 0 {
		limit += ", and a running worker gets no new executor"
	}
	return limit
}
