package capacity

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/preemption"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// setPreemption follows a start or a refresh. A monitor that is already running
// keeps its interval and its victims.
func (s *Scheduler) setPreemption(options preemption.Options) {
	if options.Enabled != s.monitor.Options.Enabled {
		s.monitor = preemption.Monitor{}
		s.sim.Timers.Every(preemptionTask, options.IntervalMs)
	}
	s.monitor.Options = options
	s.root.walk(func(q *queue) { q.countsKillable = true })
	s.sim.Timers.GiveUpAfter(preemptionTask, options.PatienceMs())
}

// Queue implements preemption.Scheduler.
func (s *Scheduler) Queue(conf *config.Queue) preemption.Queue {
	return monitored{s, s.queues[conf.Path]}
}

// monitored is a queue as the preemption monitor sees it.
type monitored struct {
	s *Scheduler
	q *queue
}

func (m monitored) Usage() *cluster.Queue                  { return m.q.books }
func (m monitored) Killable(partition int) resource.Vector { return m.q.lanes[partition].killable.sum }

func (m monitored) Reorder() (activated bool) {
	before := len(m.q.active)
	m.q.reorder()
	return len(m.q.active) > before
}

func (m monitored) Fullness(partition int) float32 {
	if !m.s.calc.AnyPositive(&m.s.sim.Partitions[partition]) {
		return 0
	}
	return m.s.usedCapacity(m.q, partition)
}

func (m monitored) Demand(partition int) (all, unreserved resource.Vector) {
	if len(m.q.active) == 0 {
		return all, unreserved
	}
	for _, a := range m.q.active {
		if !a.user.isPresent {
			m.q.readmit(a.user)
			m.s.sim.Hints.OfferAgain()
		}
	}
	shared := m.s.sharedUserLimit(m.q, partition, false)
	if !m.q.wants(partition) {
		return all, unreserved
	}
	type wants struct{ all, unreserved resource.Vector }
	byUser := map[*user]wants{}
	for _, a := range m.q.asking {
		pending := a.demand(partition)
		w := byUser[a.user]
		w.all.Add(&pending)
		w.unreserved = resource.Sum(w.unreserved, resource.Max(resource.Diff(pending, a.reserved[partition]), resource.Vector{}))
		byUser[a.user] = w
	}
	for u, w := range byUser {
		limit := m.s.calc.ScaleDown(shared, float64(u.weight), m.s.minAllocation())
		headroom := resource.Max(resource.Diff(limit, u.lanes[partition].used), resource.Vector{})
		all, unreserved = resource.Sum(all, resource.Min(headroom, w.all)), resource.Sum(unreserved, resource.Min(headroom, w.unreserved))
	}
	return all, unreserved
}

func (m monitored) Apps() []preemption.App {
	runnable := slices.Concat(m.q.active, m.q.pending)
	slices.SortFunc(runnable, m.q.compareApps)
	runnable = slices.Compact(runnable)
	apps := make([]preemption.App, len(runnable))
	for i, a := range runnable {
		apps[i] = preemption.App{App: a.App, Priority: a.priority, Active: a.active, AMCharge: a.amCharge}
	}
	return apps
}

func (m monitored) User(app *cluster.App, partition int) (used, limit resource.Vector) {
	q, u := m.q, m.s.joinUser(m.q, app.Spec.User)
	cached := &q.lanes[partition].amongAll
	if cached.version != q.version {
		cached.limit, cached.version = m.s.workOutUserLimit(q, partition, false, true), q.version
		q.seenWaitingUsers = q.waitingUsers
	}
	return u.lanes[partition].used, m.s.weighted(&cached.limit, u)
}
