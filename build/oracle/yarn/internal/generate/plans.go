package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

const (
	reservationSystem = "yarn.resourcemanager.reservation-system."
	planClasses       = "org.apache.hadoop.yarn.server.resourcemanager.reservation."
)

// CapacityPlans has apps run in reservations while others want the cluster. It has no
// refresh, after which Hadoop loses track of a plan's queues and Fairground warns that it does not.
func CapacityPlans() Family {
	background := slices.DeleteFunc(capacityFeatures(), func(f feature) bool { return strings.Contains(f.name, "refresh") })
	return Family{scheduler: "capacity", background: background, measured: append(planFeatures(),
		feature{name: "plan-preemption", apply: func(d *draft) { d.addHog(); betweenQueues(d); preemptionPace(d) }, boost: 3},
		feature{name: "kill-on-expiry", apply: func(d *draft) { d.setInPlans("reservation-move-on-expiry", false) }},
		feature{name: "user-quotas", apply: userQuotas},
	), base: func(d *draft) {
		capacityBase(d)
		d.addPlans(func(q *queue) { d.given(q.key("reservable"), true) })
	}}
}

// FairPlans is CapacityPlans for the FairScheduler.
func FairPlans() Family {
	return Family{scheduler: "fair", background: fairFeatures(), measured: append(planFeatures(),
		feature{name: "plan-preemption", boost: 3, apply: func(d *draft) { d.addHog(); d.set(fair+"preemption", true); fairSharePreemption(d) }},
	), base: func(d *draft) {
		d.addCluster()
		d.addPlans(func(q *queue) { d.element(q, "reservation", ""); d.element(q, "weight", d.between(1, 4)) })
	}}
}

func planFeatures() []feature {
	return []feature{
		{name: "as-released", apply: func(d *draft) { d.set("fairground.reservation-system.as-released", true) }},
		{name: "greedy-agent", apply: greedyAgent},
		{name: "time-step", apply: func(d *draft) { d.set(reservationSystem+"planfollower.time-step", pick(d, "700", "2s", "5000")) }},
		{name: "recurrence", apply: recurrence},
		{name: "changes", apply: reservationChanges, boost: 1.5},
		{name: "lost-nodes", apply: lostNodes, boost: 1.5},
		{name: "reservation-acls", apply: reservationACLs},
	}
}

// addPlans makes one or two leaves reservable, and books room in them for some new apps.
func (d *draft) addPlans(mark func(*queue)) {
	d.given(reservationSystem+"enable", true)
	leaves := d.leavesBySize()
	plans := leaves[len(leaves)-pick(d, 1, 1, 1, 2):]
	for _, q := range plans {
		mark(q)
	}
	for i := range d.between(2, 7) {
		q, name := pick(d, plans...), fmt.Sprint("r", i)
		r := spec.Reservation{Definition: d.definition(name), User: pick(d, users[:3]...), Queue: q.path}
		if r.Submit = pick(d, 0, d.moment(0, 10), r.Arrival); d.chance(10) {
			r.Queue = q.name
		}
		d.Reservations = append(d.Reservations, r)
		for j := range pick(d, 0, 1, 1, 1, 2, 3) {
			app := d.newApp(fmt.Sprint(name, "app", j), q)
			app.Reservation, app.Submit = name, r.Arrival+d.moment(0, pick(d, 2, 12))
			if app.Tasks[0].Count += d.between(0, 10); d.chance(85) {
				app.Queue = q.path
			}
			d.Apps = append(d.Apps, app)
		}
	}
}

func (d *draft) definition(name string) spec.Definition {
	def := spec.Definition{Name: name, Arrival: d.moment(0, 50), Order: pick(d, "any", "all", "all", "ordered", "ordered-no-gap")}
	def.Deadline = def.Arrival + d.moment(0, 20)
	for range pick(d, 1, 1, 2) {
		gang := pick(d, 1, 1, 2)
		stage := spec.ReservedStage{
			Count: gang * d.between(1, 4), Gang: gang, Duration: d.moment(5, 20),
			Resources: spec.Resources{"memory": pick(d, 1024, 1024, 1500, 2048), "vcores": 1},
		}
		def.Stages, def.Deadline = append(def.Stages, stage), def.Deadline+stage.Duration
	}
	return def
}

// addHog fills the cluster from the smallest leaf, which is seldom a plan.
func (d *draft) addHog() {
	leaf := d.leavesBySize()[0]
	if d.Scheduler != "fair" {
		d.given(leaf.key("user-limit-factor"), 20)
	}
	hog := d.newApp("hog", leaf)
	hog.Submit, hog.Tasks[0].Count, hog.Tasks[0].Duration = 0, 80, spec.Forever
	d.Apps = append(d.Apps, hog)
}

// setInPlans sets a property of each CapacityScheduler queue in which something is booked.
func (d *draft) setInPlans(property string, value any) {
	for _, q := range d.queues() {
		if d.Config[q.key("reservable")] != nil {
			d.set(q.key(property), value)
		}
	}
}

func greedyAgent(d *draft) {
	if d.Scheduler == "fair" {
		d.global("reservation-agent", planClasses+"planning.GreedyReservationAgent")
	}
	d.setInPlans("reservation-agent", planClasses+"planning.GreedyReservationAgent")
	d.set(reservationSystem+"favor-early-allocation", d.chance(50))
}

func userQuotas(d *draft) {
	d.setInPlans("instantaneous-max-capacity", pick(d, 30, 50, 80))
	d.setInPlans("average-capacity", pick(d, 10, 30, 100))
	d.setInPlans("reservation-window", pick(d, 10_000, 30_000))
}

func recurrence(d *draft) {
	d.given(reservationSystem+"max-periodicity", 240_000)
	for i := range d.Reservations {
		if period := pick[spec.Duration](d, 0, 40, 60, 60) * spec.Second; d.chance(70) {
			assign(d, &d.Reservations[i].Recurrence, period)
		}
	}
}

func reservationChanges(d *draft) {
	for _, r := range some(d, 50, d.Reservations) {
		event := spec.Event{At: r.Submit + d.moment(0, 40), DeleteReservation: r.Name}
		if d.chance(60) {
			event.DeleteReservation, event.UpdateReservation = "", new(d.definition(r.Name))
		}
		d.event(event)
	}
}

func lostNodes(d *draft) {
	for _, node := range some(d, 50, d.Nodes[1:]) {
		d.event(spec.Event{At: d.moment(5, 50), RemoveNode: node.Name})
	}
}

func reservationACLs(d *draft) {
	d.given("yarn.acl.enable", true)
	d.set("yarn.acl.reservation-enable", true)
	d.setInPlans("acl_submit_reservations", d.acl())
	d.setInPlans("acl_administer_reservations", d.acl())
	for _, q := range d.queues() {
		d.element(q, "aclSubmitReservations", d.acl())
		if d.chance(80) {
			d.element(q, "aclAdministerReservations", d.acl())
		}
	}
}
