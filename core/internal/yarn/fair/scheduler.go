// Package fair is the twin of YARN's FairScheduler.
//
// An update tick works out demands and shares (update.go, shares.go) and looks for
// starved apps (starvation.go, search.go). A heartbeat offers a node down the
// tree (heartbeat.go), to the queues and apps that are furthest behind (rank.go, order.go).
package fair

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/heartbeat"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Scheduler implements sim.Scheduler.
type Scheduler struct {
	sim      *sim.Sim
	settings yarn.Settings
	options  *options `checkpoint:"share"`
	// types is the number of resource types.
	types int

	// config and text are what a refresh is laid over.
	config scenario.Config       `checkpoint:"share"`
	text   *scenario.Allocations `checkpoint:"share"`
	file   *config.File          `checkpoint:"share"`
	rules  []config.Rule         `checkpoint:"share"`
	// acls holds each path's last declaration, whose ACLs outlive it.
	acls map[string]declaration

	root   *queue
	queues map[string]*queue
	// leaves are in order of creation.
	leaves []*queue
	// blocked lists the declared queues that wait for a busy one to get out of their way.
	blocked []blockedQueue

	// apps parallels the Sim's, and holds the live ones' attempts.
	apps  []*app
	users map[int]*yarn.AppCounts[*app]
	// staleApps are those whose demand the next update must work out.
	staleApps []*app

	cluster    nodeState
	preemption preemption
	yields     yields
	// smallest is the least of each resource in any ask so far.
	smallest resource.Vector

	// outcome is that of the beat in progress, and available what was free at its start.
	outcome   heartbeat.Outcome
	available resource.Vector
	// candidates, unless it is nil, gathers asks for a plugin to pick from.
	candidates *[]*cluster.Ask
	// claims is scratch space for dividing a share.
	claims []claim `checkpoint:"drop"`
}

type declaration struct {
	*config.Queue `checkpoint:"share"`
}

// The periodic tasks, in the order in which they run when they fall due together.
const (
	updateTask = iota
	sweepTask
	passTask
)

const (
	sweepIntervalMs = 10_000
	unbounded       = math.MaxInt64
)

// New builds the queues. It returns nil if the real scheduler would refuse the
// configuration, and p's findings then say why.
func New(run *sim.Sim, p *props.Set, settings yarn.Settings, sc *scenario.Scenario) *Scheduler {
	s := &Scheduler{
		sim: run, settings: settings, options: readOptions(p, settings.Types), types: len(settings.Types),
		config: sc.Config, text: sc.Allocations,
		acls: map[string]declaration{}, queues: map[string]*queue{}, users: map[int]*yarn.AppCounts[*app]{},
	}
	s.file, s.rules = config.Read(s.text, settings.Types, s.options.impliedRules, p.Findings)
	if p.Findings.Failed() {
		return nil
	}
	if s.rules == nil {
		s.rules = s.options.impliedRules
	}
	s.smallest[resource.Memory] = unbounded
	run.Traits = cluster.Traits{OffersFullNodes: true, FreeReservations: true, WatchesReservations: true, Shares: true}
	run.Timers.Every(updateTask, s.options.updateIntervalMs)
	run.Timers.Every(sweepTask, sweepIntervalMs)
	s.wakePasses()

	s.root = s.newQueue(nil, config.Root, false)
	s.root.dynamic = false
	_ = s.adopt(s.file) // only dropping a queue can fail
	s.warnOfIdlePreemption(p)
	return s
}

// UsableLeaves lists the declared leaves in which anybody may run an app. With
// none, a trace's jobs are left to the placement rules.
func (s *Scheduler) UsableLeaves() (paths []string) {
	for _, path := range s.file.Leaves {
		q := s.queues[path]
		if q != nil && q.isLeaf && q.slots.Limit > 0 && s.maySubmit(&workload.User{}, path) &&
			(s.sim.NodeCount == 0 || q.max[resource.Memory] > 0 && q.max[resource.VCores] > 0) {
			paths = append(paths, path)
		}
	}
	if paths == nil {
		return []string{config.DefaultQueue}
	}
	return paths
}

// Tick implements sim.Scheduler.
func (s *Scheduler) Tick(task int) (waitsOnTime bool) {
	switch task {
	case sim.AlarmTask:
		s.killDue()
	case updateTask:
		s.update()
	case sweepTask:
		s.sweep()
	case passTask:
		return s.pass()
	}
	return false
}

// fits reports whether small is at most big in every resource, whatever the policy.
func (s *Scheduler) fits(small, big *resource.Vector) bool {
	return yarn.Calculator{Dominant: true, Types: s.types}.Fits(small, big)
}

// calculator is how a queue's policy compares resources.
func (s *Scheduler) calculator(q *queue) yarn.Calculator {
	return yarn.Calculator{Dominant: q.policy == config.DRF, Types: s.types}
}
