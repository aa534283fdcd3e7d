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

// builder holds a sequence of requests while it is generated.
type builder struct {
	*rand.Rand
	scenario.Scenario
	stepMs int64
	// With offStep, some times do not fall on the plan's steps.
	offStep, recurs, hasGPUs bool
}

// newBuilder starts with a plan that is the whole cluster.
func newBuilder(seed uint64) *builder {
	b := &builder{Rand: rand.New(rand.NewPCG(seed, 0)), Scenario: scenario.Scenario{Version: 1}}
	b.set("yarn.scheduler.capacity.root.queues", "plan")
	b.set(queue+"capacity", 100)
	b.set(queue+"reservable", true)
	b.set(system+"enable", true)
	return b
}

func (b *builder) set(name string, value any) {
	b.Config = append(b.Config, scenario.Property{Name: name, Value: fmt.Sprint(value)})
}

func (b *builder) maybeSet(percent int, name string, value any) {
	if b.chance(percent) {
		b.set(name, value)
	}
}

func (b *builder) chance(percent int) bool   { return b.IntN(100) < percent }
func (b *builder) between(low, high int) int { return low + b.IntN(high-low+1) }
func pick[T any](b *builder, choices ...T) T { return choices[b.IntN(len(choices))] }

// steps draws a time from low to high steps.
func (b *builder) steps(low, high int) scenario.Duration {
	ms := int64(b.between(low, high)) * b.stepMs
	if b.offStep && b.chance(50) {
		ms += b.Int64N(b.stepMs)
	}
	return scenario.Duration(ms)
}

func (b *builder) size(memory, vcores, gpus int) scenario.Resources {
	size := scenario.Resources{"memory": {Value: int64(memory)}, "vcores": {Value: int64(vcores)}}
	if b.hasGPUs {
		size[gpu] = scenario.Quantity{Value: int64(gpus)}
	}
	return size
}

func generate(seed uint64) question {
	b := newBuilder(seed)
	b.stepMs, b.offStep, b.recurs, b.hasGPUs = pick[int64](b, 1000, 1000, 60_000, 700), b.chance(40), b.chance(40), b.chance(15)
	b.configure()
	for i := range b.between(2, 8) {
		b.Nodes = append(b.Nodes, scenario.NodeGroup{Name: fmt.Sprint("n", i), Resources: b.size(pick(b, 8192, 10000, 16384), pick(b, 6, 8, 16), 4)})
		if i > 0 && b.chance(20) {
			b.Events = append(b.Events, scenario.Event{At: b.steps(10, 200), RemoveNode: fmt.Sprint("n", i)})
		}
	}
	if b.chance(20) {
		b.Events = append(b.Events, scenario.Event{At: b.steps(10, 200), AddNodes: []scenario.NodeGroup{{Name: "late", Resources: b.size(16384, 8, 2)}}})
	}
	for i := range b.between(10, 40) {
		b.addReservation(fmt.Sprint("r", i))
	}
	return ask(&b.Scenario, horizon*b.stepMs)
}

func (b *builder) configure() {
	b.set(system+"planfollower.time-step", b.stepMs)
	b.set(system+"max-periodicity", pick[int64](b, 240, 480)*b.stepMs)
	b.maybeSet(40, system+"favor-early-allocation", false)
	b.maybeSet(40, system+"smoothness-factor", pick(b, 1, 2, 3))
	b.maybeSet(35, queue+"reservation-agent", classes+"planning.GreedyReservationAgent")
	b.maybeSet(25, queue+"reservation-policy", classes+"NoOverCommitPolicy")
	b.maybeSet(40, queue+"instantaneous-max-capacity", pick(b, 25, 40, 50, 66.6))
	b.maybeSet(50, queue+"average-capacity", pick(b, 2, 5, 10, 25))
	b.maybeSet(60, queue+"reservation-window", int64(b.steps(10, 150)))
	b.maybeSet(30, queue+"reservation-enforcement-window", int64(b.steps(1, 60)))
	if b.chance(30) || b.hasGPUs {
		b.set("yarn.scheduler.capacity.resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator")
	}
}

func (b *builder) addReservation(name string) {
	submit := pick(b, 0, b.steps(0, 60), b.steps(0, 250))
	terms := b.define(name, submit)
	b.Reservations = append(b.Reservations, scenario.Reservation{
		Name: name, User: pick(b, "ana", "bo", "cy"), Queue: "root.plan", Submit: submit,
		Arrival: terms.Arrival, Deadline: terms.Deadline, Order: terms.Order, Recurrence: terms.Recurrence, Stages: terms.Stages,
	})
	for b.chance(30) {
		event := scenario.Event{At: submit + b.steps(0, 80), DeleteReservation: name}
		if b.chance(65) {
			event.DeleteReservation, event.UpdateReservation = "", b.define(name, pick(b, submit, event.At))
		}
		b.Events = append(b.Events, event)
	}
}

func (b *builder) define(name string, from scenario.Duration) *scenario.ReservationUpdate {
	terms := &scenario.ReservationUpdate{
		Name: name, Arrival: max(0, from+b.steps(0, 80)-b.steps(0, 10)),
		Order: pick(b, scenario.AnyStage, scenario.AllStages, scenario.Ordered, scenario.OrderedNoGap),
	}
	terms.Deadline = terms.Arrival + b.steps(0, pick(b, 3, 20, 70))
	for range pick(b, 1, 1, 2, 3) {
		gang := pick(b, 1, 1, 2, 3, 5)
		stage := scenario.ReservedStage{
			Count: new(gang * b.between(1, pick(b, 3, 8, 40))), Gang: &gang, Duration: b.steps(1, pick(b, 4, 20)),
			Resources: b.size(pick(b, 512, 1024, 1024, 1500, 2048, 4096), pick(b, 1, 1, 1, 2), pick(b, 0, 0, 1)),
		}
		if b.chance(1) {
			stage.Resources = b.size(9000, 1, 0)
		}
		terms.Stages = append(terms.Stages, stage)
		if b.chance(90) || terms.Deadline == terms.Arrival {
			terms.Deadline += stage.Duration
		}
	}
	if b.recurs && b.chance(35) {
		terms.Recurrence = scenario.Duration(pick[int64](b, 40, 60, 80, 120, 120, 240, 240, 100) * b.stepMs)
	}
	return terms
}
