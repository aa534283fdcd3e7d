package reservation

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Scheduler is what the reservation system needs of either of YARN's.
type Scheduler interface {
	// PlanPaths lists the reservable queues.
	PlanPaths() []string
	// PlanPath finds the path that a name stands for, or returns "".
	PlanPath(name string) string
	PlanConfig(path string, findings *finding.List) PlanConfig
	// PlanQueue is nil if the queue is no longer reservable.
	PlanQueue(path string, asReleased bool) Queue
}

// PlanConfig are what a plan is made from.
type PlanConfig struct {
	Rules
	Calculator   yarn.Calculator
	MaxContainer resource.Vector
}

// System implements sim.Planner.
type System struct {
	sim       *sim.Sim
	scheduler Scheduler
	tuning
	enabled, asReleased, checksACLs bool
	// enabledAt is where the switch was set, if it was.
	enabledAt report.Setting

	// plans are in the order in which they are followed.
	plans []*followed
	// records parallels the workload's reservations, as far as any has been submitted.
	records []record
	// doomed lists the apps that the pass in progress has found in an expired queue, and dooms says why.
	doomed []*cluster.App
	dooms  []*sim.Refusal
	// warned holds the codes of the warnings that are given once.
	warned map[string]bool
}

// record is what has become of one reservation.
type record struct {
	submitted, hadQueue bool
	// plan is nil if there is no such queue.
	plan  *followed
	terms *workload.Definition `checkpoint:"share"`
	// booking is its last, which the plan may no longer hold. It is nil if the submission was refused.
	booking *booking
	// fate is why it was refused or, at withdrawnMs, withdrawn.
	fate        *refusal `checkpoint:"share"`
	withdrawnMs int64
}

// New reads the settings and makes the plans, before any node has joined. Faults go to p's findings.
func New(run *sim.Sim, scheduler Scheduler, p *props.Set, settings yarn.Settings) *System {
	at := p.Source(enableKey)
	s := &System{
		sim: run, scheduler: scheduler, warned: map[string]bool{},
		enabled: p.Bool(enableKey, false), asReleased: p.Bool(AsReleasedKey, false),
		checksACLs: settings.ACLsEnabled && p.Bool(aclKey, false),
	}
	s.enabledAt = report.Setting{Name: enableKey, Value: p.String(enableKey, "false"), File: at.File, Line: at.Line}
	if s.enabled {
		s.tuning = readTuning(p)
		s.addPlans(p.Findings, true)
	} else if paths := scheduler.PlanPaths(); len(paths) > 0 {
		p.Findings.Warnf(at, string(report.ReservationsOff), "%s is reservable, but nothing can be booked in it, as %s is not true", paths[0], enableKey)
	}
	return s
}

// Start attaches the system to the run, once the first nodes have joined. The follower has seen them by then.
func (s *System) Start() {
	s.sim.UsePlanner(s, s.stepMs)
	s.Follow()
}

func (s *System) addPlans(findings *finding.List, atStart bool) {
	for _, path := range s.scheduler.PlanPaths() {
		if s.find(path) != nil {
			continue
		}
		terms := s.scheduler.PlanConfig(path, findings)
		if findings.Failed() {
			return
		}
		// YARN reads the ACLs only at its start.
		s.plans = append(s.plans, &followed{hasACLs: atStart, plan: plan{
			path: path, rules: terms.Rules, tuning: s.tuning, calc: terms.Calculator, types: s.sim.Plan.Types,
			capacity: s.scheduler.PlanQueue(path, s.asReleased).Size(), maxContainer: terms.MaxContainer, users: map[int]*ledger{},
		}})
	}
	java.SortByHash(s.plans, len(s.plans), func(p *followed) int32 { return java.StringHash(p.path) })
}

func (s *System) find(path string) *followed {
	if i := slices.IndexFunc(s.plans, func(p *followed) bool { return p.path == path }); i >= 0 {
		return s.plans[i]
	}
	return nil
}

// Refreshed implements sim.Planner. A plan that exists keeps its rules.
func (s *System) Refreshed() {
	if !s.enabled {
		return
	}
	var findings finding.List
	s.addPlans(&findings, false)
	for _, f := range findings.All() {
		s.sim.Findings.Warnf(scenario.Source{File: f.File, Line: f.Line}, f.Code, "%s", f.Message)
	}
}

func (s *System) nowMs() int64 { return epochMs + s.sim.Now() }

// Request implements sim.Planner.
func (s *System) Request(event *workload.Event) {
	if s.records == nil {
		s.records = make([]record, len(s.sim.Plan.Reservations))
	}
	spec, r := s.sim.Plan.Reservations[event.Target], &s.records[event.Target]
	for _, p := range s.plans {
		if q := s.scheduler.PlanQueue(p.path, true); q != nil && p.rules.CapacityIsLive {
			p.capacity = q.Size()
		}
		p.archive(p.roundUp(epochMs + s.sim.LastPass()))
	}
	var refused *refusal
	verdict, verb := report.Book, "updated"
	switch event.Kind {
	case workload.SubmitReservation:
		r.submitted, r.plan, r.terms = true, s.find(s.scheduler.PlanPath(spec.Queue)), event.Definition
		r.fate = s.submit(spec, r)
		refused = r.fate
	case workload.UpdateReservation:
		refused = s.update(spec, r, event.Definition)
	default:
		verdict, verb, refused = report.Cancel, "deleted", s.delete(r)
	}
	if refused != nil {
		verdict = report.Decline
	}
	if refused != nil && event.Kind != workload.SubmitReservation {
		s.sim.Findings.Warnf(event.Source, "reservation-unchanged", "at %s, %s cannot be %s: %s", clock(s.nowMs()), spec.Name, verb, refused.Message)
	}
	var held []report.Allocation
	if r.isHeld() {
		held = r.allocations(s.sim.Plan.Types)
	}
	s.sim.DecideOnReservation(verdict, spec, held)
	s.killExpired()
}

func (r *record) isHeld() bool { return r.booking != nil && r.plan.holds(r.booking) }

func (s *System) submit(spec *workload.Reservation, r *record) *refusal {
	switch {
	case !s.enabled:
		return refuse(report.ReservationsOff, span{}, "%s is not true", enableKey)
	case r.plan == nil:
		return s.noSuchPlan(spec.Queue)
	}
	refused := r.plan.check(r.terms, s.nowMs())
	if refused == nil {
		refused = s.checkACL(spec.User, spec.Queue, true)
	}
	if refused == nil {
		refused = s.book(spec, r, r.terms)
	}
	// One that is about to start gets its queue at once, if it names the plan by its full path.
	if refused == nil && r.terms.ArrivalMs-s.sim.Now() < s.stepMs && spec.Queue == r.plan.path {
		s.follow(r.plan)
	}
	return refused
}

func (s *System) noSuchPlan(name string) *refusal {
	paths := s.scheduler.PlanPaths()
	if len(paths) == 0 {
		return refuse(report.UnknownQueue, span{}, "%s is not a reservable queue, nor is any other", name)
	}
	return refuse(report.UnknownQueue, span{}, "%s is not a reservable queue; use %s", name, textfmt.List(paths))
}

// update books a reservation anew, even one that has left the plan.
func (s *System) update(spec *workload.Reservation, r *record, terms *workload.Definition) *refusal {
	if r.booking == nil {
		return invalid("it has not been accepted")
	}
	if refused := r.plan.check(terms, s.nowMs()); refused != nil {
		return refused
	}
	if refused := s.checkACL(spec.User, spec.Queue, false); refused != nil && !r.isHeld() {
		return refused
	}
	return s.book(spec, r, terms)
}

func (s *System) book(spec *workload.Reservation, r *record, terms *workload.Definition) *refusal {
	if r.plan.rules.Aligned && s.smoothness == 0 {
		return invalid("the smoothness-factor is 0, and the aligned agent divides by it")
	}
	c := claim{user: spec.User, userName: s.sim.Plan.Users[spec.User].Name, periodMs: terms.PeriodMs}
	wasHeld := r.isHeld()
	if wasHeld {
		c.old = r.booking
	}
	b, refused := r.plan.book(spec.Index, &c, terms, s.nowMs())
	if b != nil {
		r.booking = b
	} else if wasHeld {
		r.fate, r.withdrawnMs = refused, s.sim.Now()
	}
	if refused == nil {
		r.terms, r.fate = terms, nil
		s.warnOfFaults(spec, r.plan, b)
	}
	return refused
}

func (s *System) delete(r *record) *refusal {
	if !r.isHeld() {
		return invalid("it is not in the plan")
	}
	r.plan.remove(r.booking)
	r.fate, r.withdrawnMs = refuse(report.DeletedByEvent, span{}, "an event deleted it at %s", clock(s.nowMs())), s.sim.Now()
	return nil
}

// warnOfFaults names, once each, the ways in which Hadoop would not keep a promise that it has just made.
func (s *System) warnOfFaults(spec *workload.Reservation, p *followed, b *booking) {
	warn := func(holds bool, code, text string) {
		if holds && !s.warned[code] {
			s.warned[code] = true
			s.sim.Findings.Warnf(spec.Source, code, "%s %s", spec.Name, text)
		}
	}
	if q := s.scheduler.PlanQueue(p.path, s.asReleased); q != nil {
		warn(q.ReleasedBug() != "", "reservations-mended", "is booked and followed as YARN documents it, but Hadoop 3.4.2 as released "+q.ReleasedBug()+"; set "+AsReleasedKey+" to true to see that")
	}
	warn(b.periodMs > 0, "recurrence-unfollowed", "recurs, and the plan keeps room for each occurrence, but Hadoop's follower gives its queue capacity only in the first")
	warn(b.lostTail, "recurrence-cut", "runs over a multiple of its recurrence, counted from midnight, and Hadoop drops the part after that")
}
