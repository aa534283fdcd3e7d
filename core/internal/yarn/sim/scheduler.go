package sim

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Scheduler makes the decisions. The Sim tells it what happens, each time after
// the books have been updated; it acts through Allocate, Reserve, Unreserve and Preempt.
type Scheduler interface {
	// Submit places a new app in a queue, or refuses it.
	Submit(app *App) (Admission, *Refusal)
	// AttemptStarted comes before the attempt's first ask, and AttemptEnded after
	// its containers and asks are gone. Ended follows an app's last attempt.
	AttemptStarted(app *App)
	AttemptEnded(app *App)
	Ended(app *App)

	// Shape gives the containers that answer a stage's ask, or refuses the ask.
	Shape(app *App, stage *workload.Stage) (Shape, *Refusal)
	// Asked follows a change to an app's asks. Opened says that one of them had
	// nothing pending before.
	Asked(app *App, opened bool)
	// Released follows the end of a container, or of a reservation that was not met.
	Released(c *Container)

	// HasRoom reports whether a beat could give the node anything new. Nodes with
	// no room and no reservation do not beat.
	HasRoom(node *Node) bool
	// Beat offers a node to the apps.
	Beat(node *Node) Outcome
	// Repeat stands for that many beats of a reserved node, none of which decides anything.
	Repeat(node *Node, times int64)
	// Tick runs a periodic task that was registered with Every. It returns true if
	// time alone could make a later tick act.
	Tick(task int) (restless bool)

	// Resized follows a change to the cluster's nodes.
	Resized()
	// Move takes an app to another queue through Sim.Move, or says why not.
	Move(app *App, queue string) error
	// Refresh lays a change over the configuration in force, or says why not.
	Refresh(change *scenario.Refresh) error

	// Counted is how many of the resource types, from the first, decide whether a container fits.
	Counted() int
	// Why says what holds up an app with pending asks. It changes nothing.
	Why(app *App) Refusal
	// AMLimit is how much a leaf's AMs may hold on a partition.
	AMLimit(queue *Queue, partition int) resource.Vector
}

// Relabeller is a Scheduler that heeds node labels. YARN follows a change to a
// node's size by giving the node its label anew.
type Relabeller interface{ Relabel(node *Node) }

// Divider is a Scheduler that gives each live app a fair share.
type Divider interface {
	FairShare(app *App) resource.Vector
}

// Traits are where a scheduler departs from the CapacityScheduler's ways. They are set before Start.
type Traits struct {
	// OffersFullNodes: a node with no room beats too, until Outcome.AnyFullNode excuses it.
	OffersFullNodes bool
	// FreeReservations: a reservation is no part of a queue's Used.
	FreeReservations bool
	// WatchesReservations: a reserved node beats only when a container ends, or if the scheduler has it watched.
	WatchesReservations bool
	// Shares: queues have fair shares, which stand for their guarantees in the fairness index.
	Shares bool
}

// Admission is what an app is granted when it is accepted.
type Admission struct {
	Queue *Queue
	// AM is unused for an unmanaged one.
	AM Shape
	// LifetimeMs is zero or less for no limit.
	LifetimeMs int64
}

// Shape is a container as the scheduler sees it: rounded, and tied to a partition.
type Shape struct {
	Size      *resource.Vector `checkpoint:"share"`
	Partition int
}

// Outcome tells what a beat that decided nothing means for the beats to come.
type Outcome struct {
	// AnyNode: nothing about this node mattered, so until something changes, a
	// beat of any unreserved node of its partition would do nothing at all.
	AnyNode bool
	// AnyFullNode: as AnyNode, for the nodes with no room.
	AnyFullNode bool
	// Stirred: the beat changed a counter or a cached figure.
	Stirred bool
	// PatienceS, if positive, says that beats alone may turn a refusal, within
	// that many seconds.
	PatienceS int64
}
