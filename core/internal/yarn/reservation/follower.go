package reservation

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// Queue is a reservable queue, as the follower works on it. Its children are leaves, known by name.
type Queue interface {
	// Size is what the plan has to give.
	Size() resource.Vector
	// ReleasedBug tells what Hadoop 3.4.2 as released would do otherwise, if anything.
	ReleasedBug() string
	// DefaultChild names the one for apps with no reservation.
	DefaultChild() string
	Children() []Child
	// ChildResources is what a child has now, or nothing if there is none.
	ChildResources(name string) resource.Vector
	// AddChild adds a child, unless it is there. RemoveChild removes an empty one.
	AddChild(name string)
	RemoveChild(name string)
	// SetEntitlement sets a child's fractions of the queue, unless the scheduler refuses them.
	SetEntitlement(child Child)
	// Apps lists those in a child that the scheduler would move or kill, in its order.
	Apps(name string) []*cluster.App
	// MoveToDefault moves an app to the default child, or says why not.
	MoveToDefault(app *cluster.App) error
	// EndPass ends a pass that changed the children. IsNew says that the last one left them otherwise.
	EndPass(isNew bool)
}

// Child is a leaf of a reservable queue, with its fractions of that.
type Child struct {
	Name          string
	Capacity, Max float32
}

// followed is a plan, and what its follower remembers.
type followed struct {
	plan
	hasACLs bool
	// left is how the last pass left the children.
	left []Child
}

// Follow implements sim.Planner.
func (s *System) Follow() (waitsOnTime bool) {
	for _, p := range s.plans {
		waitsOnTime = s.follow(p) || waitsOnTime
	}
	s.killExpired()
	return waitsOnTime
}

// follow makes one pass over a plan, and reports whether that changed anything.
// It works on the plan as it stands at the start, so what the replanner drops keeps its queue until the next.
func (s *System) follow(p *followed) (changed bool) {
	q := s.scheduler.PlanQueue(p.path, s.asReleased)
	if q == nil {
		return false
	}
	nowMs, size, before := p.roundUp(s.nowMs()), q.Size(), q.Children()
	p.capacity, p.rules.CapacityIsLive = size, p.rules.CapacityIsLive && size == s.scheduler.PlanQueue(p.path, true).Size()
	if nowMs >= p.staleMs {
		p.survey(nowMs)
	}
	current := p.current
	var reserved resource.Vector
	for _, b := range current {
		reserved = resource.Sum(reserved, b.due(nowMs))
	}
	q.AddChild(q.DefaultChild())
	if p.calc.Compare(&s.sim.Total, &reserved, &size) > 0 {
		// Time alone can bring another overbooked moment into the replanner's view.
		changed = s.replan(p) || len(p.once) > 0 && s.nowMs() < p.once[len(p.once)-1].atMs
	}
	s.closeExpired(p, q, current)
	s.entitle(p, q, size, current, nowMs)

	after := q.Children()
	if isNew := !slices.Equal(after, p.left); isNew || !slices.Equal(after, before) {
		s.sim.Changed()
		q.EndPass(isNew)
		p.left, changed = after, true
	}
	p.archive(nowMs)
	// Forgetting a booking that does not recur changes no queue, so it can wait for the next request.
	dueMs := p.staleMs
	if len(p.recurring) > 1 {
		dueMs = min(dueMs, p.archiveMs)
	}
	if dueMs != never {
		// A pass looks ahead to the next whole step, so it is due as soon as that is not before the change.
		s.sim.WakeFollower(max(p.roundUp(dueMs)-p.stepMs+1-epochMs, s.sim.Now()+1))
	}
	return changed
}

// survey lists the open bookings in the order of YARN's table of their ids.
func (p *plan) survey(nowMs int64) {
	const stamp = workload.ClusterTimestamp
	p.current, p.staleMs = p.open(nowMs)
	java.SortByHash(p.current, len(p.current), func(b *booking) int32 {
		folded := int64(stamp ^ stamp>>32)
		return int32(31*(31+folded) + int64(b.index+1))
	})
}

func (s *System) replan(p *followed) (dropped bool) {
	evicted := p.replan(s.nowMs())
	slices.SortFunc(evicted, func(a, b eviction) int { return a.index - b.index })
	for _, e := range evicted {
		r, types := &s.records[e.index], s.sim.Plan.Types
		r.withdrawnMs = s.sim.Now()
		r.fate = refuse(report.Replanned, span{e.timeMs, e.timeMs + p.stepMs}, "the replanner dropped it at %s, newest first: %s had shrunk to %s, with %s booked at %s",
			clock(s.nowMs()), p.path, types.Format(p.capacity), types.Format(e.booked), clock(e.timeMs))
		s.sim.DecideOnReservation(report.Cancel, s.sim.Plan.Reservations[e.index], nil)
	}
	return len(evicted) > 0
}

func (s *System) id(b *booking) string { return s.sim.Plan.Reservations[b.index].ID }

// closeExpired empties the children that have no open booking. One whose apps must be killed stays until the next pass.
func (s *System) closeExpired(p *followed, q Queue, current []*booking) {
	wanted := make(map[string]bool, len(current)+1)
	wanted[q.DefaultChild()] = true
	for _, b := range current {
		wanted[s.id(b)] = true
	}
	var expired []string
	for _, child := range q.Children() {
		if !wanted[child.Name] {
			expired = append(expired, child.Name)
		}
	}
	java.SortByHash(expired, len(expired), java.StringHash)
	for _, name := range expired {
		q.SetEntitlement(Child{Name: name})
		stuck := map[*cluster.App]string{}
		for _, app := range q.Apps(name) {
			if !p.rules.MoveOnExpiry {
				stuck[app] = "reservation-move-on-expiry is false"
			} else if err := q.MoveToDefault(app); err != nil {
				stuck[app] = "it could not be moved: " + err.Error()
			}
		}
		apps := q.Apps(name)
		for _, app := range apps {
			if !slices.Contains(s.doomed, app) {
				s.doomed = append(s.doomed, app)
				s.dooms = append(s.dooms, sim.Refuse(report.ReservationExpired, "its reservation's queue was closed at %s, and %s", clock(s.nowMs()), stuck[app]))
			}
		}
		if len(apps) == 0 {
			q.RemoveChild(name)
		}
	}
}

func (s *System) killExpired() {
	s.sim.KillExpired(s.doomed, s.dooms)
	s.doomed, s.dooms = nil, nil
}

// entitle sizes the children, those that shrink first, and gives the default one the rest.
func (s *System) entitle(p *followed, q Queue, size resource.Vector, current []*booking, nowMs int64) {
	type grant struct {
		name        string
		due, growth resource.Vector
	}
	rest := Child{Name: q.DefaultChild(), Max: 1}
	q.SetEntitlement(rest)
	grants := make([]grant, len(current))
	for i, b := range current {
		s.records[b.index].hadQueue = true
		grants[i] = grant{s.id(b), b.due(nowMs), resource.Diff(b.due(nowMs), q.ChildResources(s.id(b)))}
	}
	slices.SortStableFunc(grants, func(a, b grant) int { return slices.CompareFunc(a.growth[:], b.growth[:], cmp.Compare) })
	var given float32
	for _, g := range grants {
		child := Child{Name: g.name, Max: 1}
		if size[resource.Memory] > 0 && size[resource.VCores] > 0 {
			child.Capacity = p.calc.Divide(&s.sim.Total, &g.due, &size)
		}
		q.AddChild(g.name)
		q.SetEntitlement(child)
		given += child.Capacity
	}
	rest.Capacity = 1 - given
	q.SetEntitlement(rest)
}
