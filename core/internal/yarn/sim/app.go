package sim

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/plugin"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/report"
)

// App is one submitted application. Only the Sim changes it.
type App struct {
	Index int
	Spec  *workload.App `checkpoint:"share"`
	// ID is the order of submission, from 1, as in YARN's application id.
	ID    int
	State report.AppState
	// Queue is nil once the app has ended.
	Queue *Queue
	// AM is the scheduler's to change when an attempt starts.
	AM Shape

	// Attempt counts from 1, and began at AttemptMs.
	Attempt   int
	AttemptMs int64
	// Asks are those with something pending, most urgent first.
	Asks []*Ask
	// Containers are in no order. Used sums them, and leaves out reservations.
	Containers []*Container
	Used       resource.Vector

	master Master
	// stageAsks has the attempt's ask for each stage, after the AM's own.
	stageAsks []*Ask
	// reserving holds those that have a node reserved.
	reserving java.HashSet[*Ask]
	// firstBeatMs is when the AM first beats, or Never while there is none.
	firstBeatMs, nextBeatMs int64
	lastContainerID         int64
	mostContainers          int

	history
}

// history is what the report tells of an app. A time is Never until it comes.
type history struct {
	// destination is where a rejected app would have gone.
	queuePath, destination                   string
	submitMs, startMs, firstTaskMs, finishMs int64
	preempted                                int64
	fate                                     *report.Reason
	waits                                    []span
	probeMs                                  int64
	chosen                                   plugin.Choice
}

// Frozen implements checkpoint.Freezer.
func (a *App) Frozen() bool { return !a.Live() }

// Live reports whether the app has been accepted, and has not ended.
func (a *App) Live() bool { return a.State == report.Accepted || a.State == report.Running }

// AwaitsAM reports whether the current attempt's AM has yet to get its container.
func (a *App) AwaitsAM() bool { return len(a.Asks) > 0 && a.Asks[0].IsAM() }

// HashedContainers lists the app's containers in the order of YARN's table of them.
func (a *App) HashedContainers() []*Container {
	containers := slices.Clone(a.Containers)
	slices.SortFunc(containers, func(x, y *Container) int { return int(x.ID - y.ID) })
	// That table is a ConcurrentHashMap, which grows one key sooner than a HashMap.
	java.SortByHash(containers, a.mostContainers+1, (*Container).Hash)
	return containers
}

// HasReservations reports whether some node is reserved for the app.
func (a *App) HasReservations() bool { return a.reserving.Len() > 0 }

// Reservations lists the containers that are reserved for the app, in the order of YARN's tables of them.
func (a *App) Reservations() (reserved []*Container) {
	for ask := range a.reserving.All() {
		for node := range ask.Reserved.All() {
			reserved = append(reserved, node.Reservation)
		}
	}
	return reserved
}

// Ask is an attempt's request for the containers of one stage, or for its AM.
type Ask struct {
	App  *App
	Spec *workload.Stage `checkpoint:"share"`
	// Stage indexes the app's stages. It is -1 for the AM.
	Stage int
	Shape
	// Pending includes the containers for which a node is reserved.
	Pending int64
	// Reserved holds those nodes, in the order of YARN's table of them.
	Reserved java.HashSet[*Node]
	// Tally is the scheduler's to keep. It outlives a time with nothing pending.
	Tally Tally
	// refusal is a plugin's, if it has not placed the ask since.
	refusal refusal
}

// Tally counts what an ask has had to put up with.
type Tally struct {
	// Missed counts the nodes offered since the last well-placed container.
	Missed int64
	// MissedAtHome counts the offers since the last container on the default partition.
	MissedAtHome int64
	// ReReservations counts the beats of reserved nodes since one was taken or given up.
	ReReservations int64
}

// IsAM reports whether the ask is for the app's AM.
func (a *Ask) IsAM() bool { return a.Stage < 0 }

// CompareAsks orders one app's asks, most urgent first.
func CompareAsks(a, b *Ask) int {
	if a.Spec.Priority != b.Spec.Priority {
		return a.Spec.Priority - b.Spec.Priority
	}
	return a.Stage - b.Stage
}

// pending counts the containers of a stage that have been asked for, and not granted.
func (a *App) pending(stage int) int64 {
	if ask := a.stageAsks[stage+1]; ask != nil {
		return ask.Pending
	}
	return 0
}

// ask sets how many containers of a stage are wanted. It reports whether none was before.
func (s *Sim) ask(app *App, stage int, shape Shape, count int64) (opened bool) {
	ask := app.stageAsks[stage+1]
	if ask == nil {
		ask = &Ask{App: app, Spec: app.Spec.AM, Stage: stage}
		if stage >= 0 {
			ask.Spec = &app.Spec.Stages[stage]
		}
		app.stageAsks[stage+1] = ask
	}
	opened = ask.Pending == 0
	s.Changed()
	s.addPending(ask, -ask.Pending)
	ask.Shape = shape
	s.addPending(ask, count)
	return opened
}

func (s *Sim) addPending(ask *Ask, count int64) {
	if count == 0 {
		return
	}
	app := ask.App
	if ask.Pending == 0 {
		i, _ := slices.BinarySearchFunc(app.Asks, ask, CompareAsks)
		app.Asks = slices.Insert(app.Asks, i, ask)
	}
	if ask.Pending += count; ask.Pending == 0 {
		i := slices.Index(app.Asks, ask)
		app.Asks = slices.Delete(app.Asks, i, i+1)
	}
	s.post(app, ask.Partition, ask.Size, entry{pending: count})
	s.postToPools(ask, count)
}
