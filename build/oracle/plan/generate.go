package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	system  = "yarn.resourcemanager.reservation-system."
	queue   = "yarn.scheduler.capacity.root.plan."
	classes = "org.apache.hadoop.yarn.server.resourcemanager.reservation."
	gpu     = "yarn.io/gpu"
	// horizon is how many of the plan's steps a sequence runs for.
	horizon = 400
)

// draft is a sequence of requests in the making.
type draft struct {
	*rand.Rand
	scenario.Scenario
	stepMs int64
	// ragged times do not fall on the plan's steps.
	ragged, recurs, hasGPUs bool
}

// newDraft starts with a plan that is the whole cluster.
func newDraft(seed uint64) *draft {
	d := &draft{Rand: rand.New(rand.NewPCG(seed, 0)), Scenario: scenario.Scenario{Version: 1}}
	d.set("yarn.scheduler.capacity.root.queues", "plan")
	d.set(queue+"capacity", 100)
	d.set(queue+"reservable", true)
	d.set(system+"enable", true)
	return d
}

func (d *draft) set(name string, value any) {
	d.Config = append(d.Config, scenario.Property{Name: name, Value: fmt.Sprint(value)})
}

func (d *draft) maybeSet(percent int, name string, value any) {
	if d.chance(percent) {
		d.set(name, value)
	}
}

func (d *draft) chance(percent int) bool   { return d.IntN(100) < percent }
func (d *draft) between(low, high int) int { return low + d.IntN(high-low+1) }
func pick[T any](d *draft, choices ...T) T { return choices[d.IntN(len(choices))] }

// steps is a time of between that many steps.
func (d *draft) steps(low, high int) scenario.Duration {
	ms := int64(d.between(low, high)) * d.stepMs
	if d.ragged && d.chance(50) {
		ms += d.Int64N(d.stepMs)
	}
	return scenario.Duration(ms)
}

func (d *draft) size(memory, vcores, gpus int) scenario.Resources {
	size := scenario.Resources{"memory": {Value: int64(memory)}, "vcores": {Value: int64(vcores)}}
	if d.hasGPUs {
		size[gpu] = scenario.Quantity{Value: int64(gpus)}
	}
	return size
}

func generate(seed uint64) question {
	d := newDraft(seed)
	d.stepMs, d.ragged, d.recurs, d.hasGPUs = pick[int64](d, 1000, 1000, 60_000, 700), d.chance(40), d.chance(40), d.chance(15)
	d.configure()
	for i := range d.between(2, 8) {
		d.Nodes = append(d.Nodes, scenario.NodeGroup{Name: fmt.Sprint("n", i), Resources: d.size(pick(d, 8192, 10000, 16384), pick(d, 6, 8, 16), 4)})
		if i > 0 && d.chance(20) {
			d.Events = append(d.Events, scenario.Event{At: d.steps(10, 200), RemoveNode: fmt.Sprint("n", i)})
		}
	}
	if d.chance(20) {
		d.Events = append(d.Events, scenario.Event{At: d.steps(10, 200), AddNodes: []scenario.NodeGroup{{Name: "late", Resources: d.size(16384, 8, 2)}}})
	}
	for i := range d.between(10, 40) {
		d.addReservation(fmt.Sprint("r", i))
	}
	return ask(&d.Scenario, horizon*d.stepMs)
}

func (d *draft) configure() {
	d.set(system+"planfollower.time-step", d.stepMs)
	d.set(system+"max-periodicity", pick[int64](d, 240, 480)*d.stepMs)
	d.maybeSet(40, system+"favor-early-allocation", false)
	d.maybeSet(40, system+"smoothness-factor", pick(d, 1, 2, 3))
	d.maybeSet(35, queue+"reservation-agent", classes+"planning.GreedyReservationAgent")
	d.maybeSet(25, queue+"reservation-policy", classes+"NoOverCommitPolicy")
	d.maybeSet(40, queue+"instantaneous-max-capacity", pick(d, 25, 40, 50, 66.6))
	d.maybeSet(50, queue+"average-capacity", pick(d, 2, 5, 10, 25))
	d.maybeSet(60, queue+"reservation-window", int64(d.steps(10, 150)))
	d.maybeSet(30, queue+"reservation-enforcement-window", int64(d.steps(1, 60)))
	if d.chance(30) || d.hasGPUs {
		d.set("yarn.scheduler.capacity.resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator")
	}
}

func (d *draft) addReservation(name string) {
	submit := pick(d, 0, d.steps(0, 60), d.steps(0, 250))
	terms := d.define(name, submit)
	d.Reservations = append(d.Reservations, scenario.Reservation{
		Name: name, User: pick(d, "ana", "bo", "cy"), Queue: "root.plan", Submit: submit,
		Arrival: terms.Arrival, Deadline: terms.Deadline, Order: terms.Order, Recurrence: terms.Recurrence, Stages: terms.Stages,
	})
	for d.chance(30) {
		event := scenario.Event{At: submit + d.steps(0, 80), DeleteReservation: name}
		if d.chance(65) {
			event.DeleteReservation, event.UpdateReservation = "", d.define(name, pick(d, submit, event.At))
		}
		d.Events = append(d.Events, event)
	}
}

func (d *draft) define(name string, from scenario.Duration) *scenario.ReservationUpdate {
	terms := &scenario.ReservationUpdate{
		Name: name, Arrival: max(0, from+d.steps(0, 80)-d.steps(0, 10)),
		Order: pick(d, scenario.AnyStage, scenario.AllStages, scenario.Ordered, scenario.OrderedNoGap),
	}
	terms.Deadline = terms.Arrival + d.steps(0, pick(d, 3, 20, 70))
	for range pick(d, 1, 1, 2, 3) {
		gang := pick(d, 1, 1, 2, 3, 5)
		stage := scenario.ReservedStage{
			Count: new(gang * d.between(1, pick(d, 3, 8, 40))), Gang: &gang, Duration: d.steps(1, pick(d, 4, 20)),
			Resources: d.size(pick(d, 512, 1024, 1024, 1500, 2048, 4096), pick(d, 1, 1, 1, 2), pick(d, 0, 0, 1)),
		}
		if d.chance(1) {
			stage.Resources = d.size(9000, 1, 0)
		}
		if terms.Stages = append(terms.Stages, stage); d.chance(90) || terms.Deadline == terms.Arrival {
			terms.Deadline += stage.Duration
		}
	}
	if d.recurs && d.chance(35) {
		terms.Recurrence = scenario.Duration(pick[int64](d, 40, 60, 80, 120, 120, 240, 240, 100) * d.stepMs)
	}
	return terms
}
