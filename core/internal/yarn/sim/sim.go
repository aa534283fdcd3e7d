// Package sim plays a YARN cluster around a scheduler, in virtual time: nodes
// that beat, apps that arrive, AMs that ask, and containers that end. It keeps
// the books from which the report is made. docs/time-model.md gives the rules.
package sim

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Never is a time that is not reached.
const Never = math.MaxInt64

// treadmillMs is how long decisions may go on, beyond the longest task, while no
// task ends and nothing arrives. Preemption can churn like that for ever.
const treadmillMs = 24 * 3600 * 1000

// Options say how to run.
type Options struct {
	// UntilMs ends the run. With Never, it ends when nothing more can change.
	UntilMs        int64
	EveryHeartbeat bool
	ListDecisions  bool
}

// Sim is the whole state of a run, which package checkpoint can copy.
type Sim struct {
	Plan     *workload.Plan `checkpoint:"share"`
	Findings *finding.List
	Root     *Queue
	// Nodes and Apps parallel the Plan's. An app is nil until it is submitted.
	Nodes []*Node
	Apps  []*App
	// Cluster sums the capacity of the nodes present, and Partitions those of each label.
	Cluster    resource.Vector
	Partitions []resource.Vector
	// Largest is the most of each resource on any one node present.
	Largest   resource.Vector
	NodeCount int
	// mostNodes is what sizes YARN's hash table of them.
	mostNodes int

	Traits Traits
	// plugins is nil in a run without any.
	plugins *plugins
	pools   []*pool
	plans   planning

	options   Options
	scheduler Scheduler
	queues    map[string]*Queue
	tags      map[tagged]int

	now     moment
	agenda  agenda
	probes  agenda
	beats   heartbeats
	tickers []ticker
	alarm   alarm
	done    bool
	failure error

	// changedMs is the time of the last decision, ask or event; advancedMs, that
	// of the last arrival, event or completed task.
	changedMs, advancedMs int64
	changes, shocks       int64
	// arrived counts the Plan's Arrivals that have come, and submitted all apps.
	arrived, submitted int
	// unfinished counts the apps that are live or due, and the events to come.
	unfinished int
	// orphans are the apps that lost their AM during the current step.
	orphans []*App

	digest    record.Digest
	decisions []report.Decision `checkpoint:"drop"`
	totals    totals
	spent     []spending
	onLoss    func(*Container, report.ReasonCode) `checkpoint:"drop"`
	recorder  *recorder                           `checkpoint:"drop"`
}

// New returns a Sim with no queues and no nodes. Attach and Start complete it.
func New(plan *workload.Plan, findings *finding.List, options Options) *Sim {
	s := &Sim{
		Plan: plan, Findings: findings, options: options,
		Partitions: make([]resource.Vector, len(plan.Partitions)),
		queues:     map[string]*Queue{},
		tags:       map[tagged]int{},
		now:        moment{timeMs: 0, order: -1},
		digest:     record.EmptyDigest,
		recorder:   newRecorder(),
	}
	for i := range plan.Nodes {
		s.Nodes = append(s.Nodes, newNode(i, &plan.Nodes[i]))
	}
	s.beats = newHeartbeats(s.Nodes, len(plan.Partitions))
	return s
}

// Attach registers the initial nodes with the scheduler.
func (s *Sim) Attach(scheduler Scheduler) {
	s.scheduler, s.beats.offersFull = scheduler, s.Traits.OffersFullNodes
	for _, node := range s.Nodes[:s.Plan.InitialNodes] {
		s.join(node)
	}
	scheduler.Resized()
}

// Start sets the run going. The Plan must have its apps and events by now.
func (s *Sim) Start() {
	s.Apps, s.spent = make([]*App, len(s.Plan.Apps)), make([]spending, len(s.Plan.Users))
	s.unfinished = len(s.Plan.Arrivals) + len(s.Plan.Events)
	for i, event := range s.Plan.Events {
		s.agenda.push(at(event.AtMs, eventPhase, i))
	}
	s.expectArrival()
	s.startPools()
}

// Now is the current virtual time.
func (s *Sim) Now() int64 { return s.now.timeMs }

// Fail ends the run with an error, which Step returns.
func (s *Sim) Fail(err error) {
	if s.failure == nil {
		s.failure, s.done = err, true
	}
}

// Step does about that much work, and reports whether the run has ended.
func (s *Sim) Step(work int) (done bool, err error) {
	for ; work > 0 && !s.done; work-- {
		allocated := s.totals.containers
		s.advance()
		work -= int(s.totals.containers - allocated)
		if s.plugins != nil {
			work -= s.plugins.Work()
		}
	}
	return s.done, s.failure
}

// advance does the next thing that is due.
func (s *Sim) advance() {
	next, isTimer := s.agenda.peek(), true
	if beat, ok := s.nextBeat(next); ok {
		next, isTimer = beat, false
	}
	over := s.isOver(next)
	horizon := next.timeMs
	if over {
		horizon = s.endMs() + 1
	}
	switch {
	case s.probes.peek().timeMs < horizon:
		s.probe(s.probes.pop())
	case over:
		s.finish()
	default:
		if isTimer {
			s.agenda.pop()
		}
		s.handle(next)
		s.restartOrphans()
	}
}

func (s *Sim) handle(next moment) {
	if next == s.now {
		return // the same timer was set twice
	}
	if s.now = next; next.phase() != nodePhase {
		s.shocks++
	}
	switch i := next.index(); next.phase() {
	case eventPhase:
		s.apply(&s.Plan.Events[i])
	case submitPhase:
		s.submit(i)
	case lifetimePhase:
		s.expire(s.Apps[i])
	case planPhase:
		s.wakeFollower()
	case tickPhase:
		s.tick(i)
	case masterPhase:
		s.masterBeat(s.Apps[i])
	case nodePhase:
		s.nodeBeat(s.beats.ring[i])
	}
}

// isOver reports whether the run ends before next.
func (s *Sim) isOver(next moment) bool {
	switch {
	case next.timeMs > s.options.UntilMs || next.timeMs == Never:
		return true
	case s.options.UntilMs != Never:
		return false
	case s.unfinished == 0 || s.onTreadmill() || s.plans.treads:
		return next.timeMs > s.changedMs
	}
	// With no timer left, only beats remain, and they have all had their chance.
	return next.timeMs > max(s.changedMs+1000*(s.beats.patienceS+2), s.alarm.holdMs) && len(s.agenda) == s.idleTimers()
}

func (s *Sim) onTreadmill() bool {
	return s.changedMs > s.advancedMs+s.Plan.LongestTaskMs+treadmillMs && !s.awaitsArrivals()
}

// awaitsArrivals reports whether a submission or an event is still to come.
func (s *Sim) awaitsArrivals() bool {
	for _, timer := range s.agenda {
		if timer.phase() <= submitPhase {
			return true
		}
	}
	return false
}

// endMs is when the run ends, once it is over.
func (s *Sim) endMs() int64 {
	if s.options.UntilMs == Never {
		return s.changedMs
	}
	return s.options.UntilMs
}

func (s *Sim) finish() {
	s.done = true
	if s.options.UntilMs != Never {
		return
	}
	if s.onTreadmill() {
		s.Findings.Warnf(scenario.Source{}, "never-settles", "the run was stopped after a day in which containers came and went but no task ended; set an end time to see more")
	}
	s.warnOfStranded()
}

// TimeMs is how far the run has come.
func (s *Sim) TimeMs() int64 {
	if s.done {
		return s.endMs()
	}
	return s.changedMs
}

// Fraction estimates how much of the run is behind.
func (s *Sim) Fraction() float64 {
	fraction := float64(s.totals.containers) / float64(max(s.Plan.Containers, 1))
	if s.options.UntilMs != Never {
		fraction = max(fraction, float64(s.TimeMs())/float64(s.options.UntilMs+1))
	}
	return min(fraction, 1)
}

// StopAt sets the end of a run that was restored from a checkpoint. One that has stopped goes on.
func (s *Sim) StopAt(timeMs int64) { s.options.UntilMs, s.done = timeMs, s.failure != nil }

// Shocks counts the steps that can have changed more than the holdings of single apps: all but
// nodes' ordinary beats. It is zero in a run in which no earlier answer may stand for a new one.
func (s *Sim) Shocks() int64 {
	if s.options.EveryHeartbeat || s.plugins != nil {
		return 0
	}
	return s.shocks
}

// Changed must come before each change to what a scheduler can see. The Sim's
// own methods call it; a scheduler does so for state that only it keeps.
func (s *Sim) Changed() {
	s.changedMs = s.now.timeMs
	s.changes++
	s.recorder.catchUp(s, s.now.timeMs)
	s.beats.unsettle(s.now.timeMs)
	s.beats.patienceS = 0
	s.wakeTickers()
}
