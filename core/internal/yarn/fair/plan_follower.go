package fair

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/reservation"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
)

// PlanPaths implements reservation.Scheduler.
func (s *Scheduler) PlanPaths() (paths []string) {
	s.root.walk(func(q *queue) {
		if q.conf.Reservable && !q.isLeaf {
			paths = append(paths, q.path)
		}
	})
	return paths
}

// PlanPath implements reservation.Scheduler.
func (s *Scheduler) PlanPath(name string) string {
	if q := s.find(name); q != nil {
		return q.path
	}
	return ""
}

// PlanConfig implements reservation.Scheduler.
func (s *Scheduler) PlanConfig(path string, findings *finding.List) reservation.PlanConfig {
	class := func(element string) (class reservation.Class) {
		for _, written := range s.file.ReservationClasses {
			if written.Name == element {
				class.Name, class.Source.File, class.Source.Line = written.Value, written.File, written.Line
			}
		}
		return class
	}
	r := reservation.NewRules(class("reservation-agent"), class("reservation-policy"), class("reservation-planner"), findings)
	r.Submit, r.Administer, r.CapacityIsLive = s.queues[path].conf.SubmitReservations, s.queues[path].conf.AdministerReservations, true
	return reservation.PlanConfig{Rules: r, Calculator: yarn.Calculator{Types: s.types}, MaxContainer: s.settings.ClusterMaxAllocation(s.sim)}
}

// PlanQueue implements reservation.Scheduler. A plan is followed for as long as its queue is a parent.
func (s *Scheduler) PlanQueue(path string, asReleased bool) reservation.Queue {
	if q := s.queues[path]; q != nil && !q.isLeaf {
		return planQueue{s, q, asReleased}
	}
	return nil
}

// planQueue implements reservation.Queue. A child's fraction is its weight.
type planQueue struct {
	s          *Scheduler
	q          *queue
	asReleased bool
}

func (p planQueue) child(name string) *queue {
	if q := p.s.queues[p.q.path+"."+name]; q != nil && q.isLeaf {
		return q
	}
	return nil
}

// Size is the steady share. The fair policy divides memory alone, so the rest is then the cluster's.
func (p planQueue) Size() resource.Vector {
	size := p.q.steady
	if p.ReleasedBug() != "" {
		size = p.s.sim.Total
		size[resource.Memory] = p.q.steady[resource.Memory]
	}
	return size
}

func (p planQueue) ReleasedBug() string {
	if p.asReleased || p.q.steady[resource.VCores] != 0 {
		return ""
	}
	return "refuses it, as " + p.q.path + " has a share of no vcores unless every queue above it has the drf policy"
}

func (p planQueue) DefaultChild() string { return lastName(p.q.path) + "-default" }

func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

func (p planQueue) Children() []reservation.Child {
	children := make([]reservation.Child, len(p.q.children))
	for i, q := range p.q.children {
		children[i] = reservation.Child{Name: lastName(q.path), Capacity: q.conf.Weight}
	}
	return children
}

func (p planQueue) ChildResources(name string) (held resource.Vector) {
	if q := p.child(name); q != nil {
		held = q.steady
	}
	return held
}

// AddChild divides the steady shares with the weights of the moment, and nothing divides them again.
func (p planQueue) AddChild(name string) {
	if path := p.q.path + "." + name; p.s.queues[path] == nil {
		if _, err := p.s.ensure(path, true); err == nil {
			p.s.divideSteady(p.s.root)
			p.s.root.walk(p.s.publish)
		}
	}
}

// RemoveChild leaves a queue under root.default to the next sweep, as YARN does.
func (p planQueue) RemoveChild(name string) {
	if q := p.child(name); q != nil && p.s.obstacle(q.path, false) == q {
		p.s.removeQueue(q)
	}
}

func (p planQueue) SetEntitlement(c reservation.Child) {
	if q := p.child(c.Name); q != nil && q.conf.Weight != c.Capacity {
		conf := *q.conf
		conf.Weight, q.conf = c.Capacity, &conf
	}
}

func (p planQueue) Apps(name string) (apps []*cluster.App) {
	if q := p.child(name); q != nil {
		for _, a := range slices.Concat(q.runnable, q.slots.NonRunnable) {
			apps = append(apps, a.App)
		}
	}
	return apps
}

func (p planQueue) MoveToDefault(app *cluster.App) error {
	to := p.child(p.DefaultChild())
	if to == nil {
		return fmt.Errorf("%s has no leaf %s", p.q.path, p.DefaultChild())
	}
	a := p.s.apps[app.Index]
	from := cmp.Or(a.shiftedFrom, a.leaf.path)
	err := p.s.transfer(a, to)
	if err == nil {
		a.shiftedFrom = from
	}
	return err
}

func (p planQueue) EndPass(bool) {
	for _, child := range p.q.children {
		p.s.rerank(child)
	}
	p.q.markForDivision()
}

// enterPlan turns a reservable queue's path into that of the app's leaf in it.
func (s *Scheduler) enterPlan(path string, app *cluster.App) (string, *sim.Refusal) {
	inside := s.insideReservable(path)
	if booked := app.Spec.Reservation; booked != nil && inside != path {
		if inside = path + "." + booked.ID; s.queues[inside] == nil {
			return "", s.sim.Inactive(app)
		}
	}
	return inside, nil
}
