package storm

import (
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// turn is one topology's go in a round. It may evict those below it in the order,
// but only a success makes that stick.
type turn struct {
	run      *Run
	topology *topology
	// below are the running topologies that it may yet evict, the first victim last.
	below, victims []*topology
	budget         *budget
}

// internalError is the status of a topology at which the scheduler throws.
const internalError = "Internal Error - Exception thrown when scheduling. Please check logs for details"

// outcome is how an attempt ended.
type outcome int

const (
	success outcome = iota
	// shortage is the one failure that eviction may mend.
	shortage
	hopeless
)

// take returns the verdict, and the workers and victims of a success.
func (u *turn) take() (v verdict, started []*worker, victims []*topology) {
	r, t := u.run, u.topology
	if t.unusable != nil {
		return *t.unusable, nil, nil
	}
	u.budget = r.newBudget(t)
	for attempt := 1; ; attempt++ {
		var ended outcome
		if v, started, ended = u.attempt(); ended == success {
			return v, started, u.victims
		}
		if ended == shortage {
			r.addBlacklist(&v)
		}
		u.budget.owe(r.holdingOf(t, slices.Concat(t.workers, started)))
		if r.stop(started); ended == hopeless {
			break
		}
		spared, generics := len(u.below), r.plan.generics[:r.generics]
		if spared == 0 {
			v.status = "Not enough resources to schedule after evicting lower priority topologies. " + u.budget.status(generics) + v.status
			v.addEvictions(len(u.victims))
			break
		}
		if u.evict(); attempt == r.plan.attempts {
			v.status = fmt.Sprintf("Failed to make enough resources for %s by evicting lower priority topologies within %d attempts. %s", t.id, attempt, u.budget.status(generics))
			v.reason.Message += fmt.Sprintf(". Storm gives up after %s at eviction, with %s still below it", counted(attempt, "attempt", "attempts"), counted(spared, "topology", "topologies"))
			break
		}
	}
	for _, victim := range u.victims {
		r.start(victim.workers)
	}
	return v, nil, nil
}

// evict takes whole topologies from the end of the order, whether or not they hold what is short.
func (u *turn) evict() {
	for enough := false; !enough && len(u.below) > 0; {
		victim := u.below[len(u.below)-1]
		u.below, u.victims = u.below[:len(u.below)-1], append(u.victims, victim)
		enough = u.budget.gain(u.run.holdingOf(victim, victim.workers))
		u.run.stop(victim.workers)
	}
}

// attempt returns the workers that its search started, also if it failed.
func (u *turn) attempt() (v verdict, started []*worker, _ outcome) {
	r, t := u.run, u.topology
	t.retryMs = 0
	if short := u.budget.shortages(); len(short) > 0 {
		return r.plan.clusterShort(short), nil, shortage
	}
	if v, ended := u.vet(); ended != success {
		return v, nil, ended
	}
	if r.steered() {
		return u.attemptSteered()
	}
	s := r.newSearch(t)
	find := s.depthFirst
	if t.strategy.roundRobin {
		find = s.roundRobin
	}
	succeeded := find()
	if !succeeded && s.outOfTime() {
		r.findings.Warnf(scenario.Source{}, "search-timeout", "a search for %q was cut short, where Storm would have run out of time; its clock may stop it at another point", t.name)
	}
	started = s.finish()
	if !succeeded || t.placed+executorsOf(started) < len(t.executors) {
		v = s.explain(succeeded)
	}
	effort := fmt.Sprintf("%d states traversed, backtracked %d times", s.states, s.backtracks)
	switch {
	case s.broken:
		v.status = internalError
		return v, started, hopeless
	case succeeded:
		v.status = fmt.Sprintf("Running - Fully Scheduled by %s (%s)", t.strategy.name, effort)
		return v, started, success
	}
	v.status = fmt.Sprintf("Cannot schedule by %s (%s, %d of %d executors scheduled)", t.strategy.name, effort, s.index, len(s.order))
	return v, started, shortage
}

// vet makes the checks that come before a search.
func (u *turn) vet() (v verdict, _ outcome) {
	const other = "Status: FAIL_OTHER error message: "
	t, nodes := u.topology, len(u.run.currentLayout().present)
	switch waiting := len(t.executors) - t.placed; {
	case nodes == 0:
		v = because(report.OutOfSlots, "the cluster has no supervisor")
		v.short("slots", 1, 0, "")
		v.status = "No available nodes to schedule tasks on!"
		return v, shortage
	case !t.hasSpout():
		v = because(report.NoSpout, "it has no spout: every component has inputs")
		v.status = "Status: FAIL_INVALID_TOPOLOGY error message: Cannot find a Spout!"
		return v, hopeless
	case waiting >= t.maxStates:
		v = because(report.SearchLimit, "it has %d executors to place, for which Storm wants a search limit of %d states; the limit is %d, which is %d short (%s)",
			waiting, waiting+1, t.maxStates, waiting+1-t.maxStates, u.run.plan.searchLimitKey(t))
		v.short("states", float64(waiting+1), float64(t.maxStates), "")
		v.status = fmt.Sprintf("%sUnassignerd Executor count (%d) is greater than searchable state count %d", other, waiting, t.maxStates)
		return v, hopeless
	}
	for _, c := range t.components {
		if c.maxPerNode > 0 && int32(c.executors) > int32(nodes*c.maxPerNode) {
			needed := (c.executors + c.maxPerNode - 1) / c.maxPerNode
			v = because(report.Constraint, "%s has %d executors and allows %d on a node, so it needs %d nodes; the cluster has %d", c.name, c.executors, c.maxPerNode, needed, nodes)
			v.short("nodes", float64(needed), float64(nodes), "")
			v.status = other + "Scheduling not feasible!"
			return v, hopeless
		}
	}
	return v, success
}
