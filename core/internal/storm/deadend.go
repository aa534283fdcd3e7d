package storm

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/report"
)

// deadEnd is an executor that no node would take, with the refusal that was nearest to a fit.
type deadEnd struct {
	index   int
	nearest miss
	node    *node
	// refusals counts the nodes by what they lacked.
	refusals map[string]int
	// slots counts the topology's workers by then, and bound the ackers in them.
	slots, bound int
	// ring and tried count a round robin's nodes, and those after its cursor. Outside is a node beyond the ring that has room.
	ring, tried int
	outside     *node
}

// noteDeadEnd keeps the refusals of the nodes that were tried, unless the search has come further before.
func (s *search) noteDeadEnd(tried []*node) {
	if s.deepest != nil && s.deepest.index >= s.index {
		return
	}
	d := &deadEnd{index: s.index, refusals: map[string]int{}, slots: len(s.topology.workers), bound: s.bound, tried: len(tried)}
	for _, n := range tried {
		m := s.refusal(n)
		d.refusals[s.run.plan.lackName(m)]++
		if d.node == nil || m.lack > d.nearest.lack || m.lack == d.nearest.lack && m.need > 0 && m.have/m.need > d.nearest.have/d.nearest.need {
			d.nearest, d.node = m, n
		}
	}
	for _, n := range s.visited {
		for _, o := range s.openings[n.index] {
			if o.worker != nil {
				d.slots++
			}
		}
	}
	s.deepest = d
	s.run.spend(len(tried) * costPerRank)
}

// refusal is a node's answer to the current executor: that of an empty slot, if it has one.
func (s *search) refusal(n *node) miss {
	id := s.order[s.index]
	if m := s.couldHold(n, s.topology.componentOf(id)); m.lack != nothing {
		return m
	}
	if m := s.fit(n, nil, id); m.lack == lackOfHeap || len(n.workers) < len(n.ports) {
		return m
	}
	return miss{lack: lackOfSlots}
}

func (d *deadEnd) noteRing(s *search, ring []*node) {
	inRing := make([]bool, len(s.run.nodes))
	for _, n := range ring {
		inRing[n.index] = true
	}
	d.ring = len(ring)
	if i := slices.IndexFunc(s.ranking.root.nodes, func(n *node) bool { return !inRing[n.index] && s.refusal(n).lack == nothing }); i >= 0 {
		d.outside = s.ranking.root.nodes[i]
	}
}

// explain puts the deepest dead end into words.
func (s *search) explain(succeeded bool) (v verdict) {
	t, d, p := s.topology, s.deepest, s.run.plan
	if d == nil {
		return because(report.SearchLimit, "its search ran out of time with %d of %d executors placed", t.placed+s.index, len(t.executors))
	}
	c := t.componentOf(s.order[d.index])
	switch m := d.nearest; {
	case d.outside != nil || d.node == nil && t.strategy.roundRobin && len(s.ranking.root.nodes) > 0:
		v = because(report.Isolation, "it may use only nodes that no other topology uses, up to topology.isolate.machines; it has %d, and needs at least 1 more", d.ring)
		v.short("nodes", float64(d.ring+1), float64(d.ring), "")
	case d.node == nil:
		v = because(report.OutOfSlots, "every supervisor is blacklisted")
		v.short("slots", 1, 0, "")
	case m.lack == lackOfHeap:
		v = because(report.MaxHeap, "it needs %s of heap with its shared regions, which is %s more than %s (%s)", megabytes(m.need), megabytes(m.need-m.have), maxHeapKey, megabytes(m.have))
		v.short("heap", m.need, m.have, "")
	case m.lack == lackOfSlots:
		more := s.slotsWanted()
		v = because(report.OutOfSlots, "the nodes with room have no free slot, and %s; it has %s and needs about %d more", t.workerLimit(), counted(d.slots, "slot", "slots"), more)
		v.short("slots", float64(d.slots+more), float64(d.slots), "")
	case m.lack == crowding:
		v = because(report.Constraint, "the nodes with room already have the %d that its constraint allows; it needs at least 1 more node", c.maxPerNode)
		if v.short("executors", m.need, m.have, d.node.name); s.overLimit() {
			v.reason.Code = report.SearchLimit
		}
	default:
		v = because(kindCode(m.kind), "it needs %s, and the nearest to a fit, %s, has %s, which is %s short",
			p.amountOf(m.kind, m.need), d.node.name, bareAmount(m.kind, m.have), bareAmount(m.kind, m.need-m.have))
		v.short(p.kindName(m.kind), m.need, m.have, d.node.name)
	}
	placed := t.placed + d.index + min(d.bound, max(0, s.firstAcker+d.bound-d.index))
	v.reason.Message = fmt.Sprintf("with %d of %d executors placed, no node takes the next one of %s: %s%s", placed, len(t.executors), c.name, v.reason.Message, d.census())
	if d.tried < d.ring {
		v.reason.Message += fmt.Sprintf(". The round robin tries only the %d of its %d nodes that follow the last one used", d.tried, d.ring)
	}
	if succeeded {
		v.reason.Message += ". Storm reports it as scheduled all the same, and runs it without that executor"
	} else if s.outOfTime() {
		v.reason.Message += ". The search for another arrangement ran out of time"
	} else if s.overLimit() {
		v.reason.Message += fmt.Sprintf(". The search for another arrangement stopped at its limit of %d states (%s)", t.maxStates, p.searchLimitKey(t))
		v.short("states", float64(s.states), float64(t.maxStates), "")
	}
	return v
}

// census lists what the nodes lacked, if it was not all the same.
func (d *deadEnd) census() string {
	if len(d.refusals) < 2 {
		return ""
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(d.refusals)) {
		parts = append(parts, fmt.Sprintf("%s on %d", name, d.refusals[name]))
	}
	return " (of " + strconv.Itoa(d.tried) + " nodes, what binds is " + strings.Join(parts, ", ") + ")"
}

// slotsWanted estimates the workers that the executors from the dead end on would fill.
func (s *search) slotsWanted() (slots int) {
	t, d := s.topology, s.deepest
	heap := map[*component]float64{} // of the last worker, for each component that keeps to itself
	for i := d.index; i < len(s.order); i++ {
		if i >= s.firstAcker && i < s.firstAcker+d.bound {
			continue
		}
		c := t.componentOf(s.order[i])
		key := c
		if !t.oneComponent && len(c.incompatible) == 0 {
			key = nil
		}
		if used, started := heap[key]; !started || t.oneExecutor || used+c.load.onHeap > t.maxHeap {
			slots, heap[key] = slots+1, 0
		}
		heap[key] += c.load.onHeap
	}
	return slots
}

// workerLimit says why an executor cannot join a worker that is there.
func (t *topology) workerLimit() string {
	limit := "a worker holds at most " + megabytes(t.maxHeap) + " of heap"
	switch {
	case t.oneExecutor:
		return "a worker holds one executor"
	case t.oneComponent:
		limit += " and one component"
	case slices.ContainsFunc(t.components, func(c *component) bool { return len(c.incompatible) > 0 }):
		limit += " and no incompatible components"
	}
	if t.placed > 0 {
		limit += ", and takes no executor once it runs"
	}
	return limit
}
