package sim

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/heartbeat"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Scheduler makes the decisions. The Sim tells it what happens, each time after
// the cluster's state has been updated; it acts through Allocate, Reserve, Unreserve and Preempt.
type Scheduler interface {
	// Submit places a new app in a queue, or refuses it.
	Submit(app *cluster.App) (Admission, *Refusal)
	// AttemptStarted comes before the attempt's first ask, and AttemptEnded after
	// its containers and asks are gone. Ended follows an app's last attempt.
	AttemptStarted(app *cluster.App)
	AttemptEnded(app *cluster.App)
	Ended(app *cluster.App)

	// Shape gives the containers that answer a stage's ask, or refuses the ask.
	Shape(app *cluster.App, stage *workload.Stage) (cluster.Shape, *Refusal)
	// Asked follows a change to an app's asks. Opened says that one of them had
	// nothing pending before.
	Asked(app *cluster.App, opened bool)
	// Released follows the end of a container, or of a reservation that was not met.
	Released(c *cluster.Container)

	// The skipping of heartbeats offers it the nodes.
	heartbeat.Scheduler
	// Tick runs a periodic task that was registered with Timers.Every. It returns true if
	// time alone could make a later tick act.
	Tick(task int) (waitsOnTime bool)

	// Resized follows a change to the cluster's nodes.
	Resized()
	// Move takes an app to another queue through Sim.Move, or says why not.
	Move(app *cluster.App, queue string) error
	// Refresh lays a change over the configuration in force, or says why not.
	Refresh(change *scenario.Refresh) error

	// Counted is how many of the resource types, from the first, decide whether a container fits.
	Counted() int
	// Why says what holds up an app with pending asks. It changes nothing.
	Why(app *cluster.App) Refusal
	// AMLimit is how much a leaf's AMs may hold on a partition.
	AMLimit(queue *cluster.Queue, partition int) resource.Vector
}

// Relabeller is a Scheduler that heeds node labels. YARN follows a change to a
// node's size by giving the node its label anew.
type Relabeller interface{ Relabel(node *cluster.Node) }

// Admission is what an app is granted when it is accepted.
type Admission struct {
	Queue *cluster.Queue
	// AM is unused for an unmanaged one.
	AM cluster.Shape
	// LifetimeMs is zero or less for no limit.
	LifetimeMs int64
}
