// Package am has the behaviour of ApplicationMasters: what each kind of app asks for, and when.
package am

import (
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// Master is an ApplicationMaster's behaviour. A real AM calls allocate once a second. Here a heartbeat is run only
// after the AM starts, after Granted or Ended has asked for one, or at the time that its last Turn gave.
type Master interface {
	// Restart begins an attempt, which holds no container and has asked for none.
	Restart()
	// Beat is one heartbeat to the ResourceManager.
	Beat(app *cluster.App, nowMs int64) Turn
	cluster.TaskRunner
}

// Foreseer is a Master that knows the containers that it has yet to ask for.
type Foreseer interface {
	// ToCome counts the containers of a stage that are neither running nor done.
	ToCome(stage int) int64
}

// Turn is what an AM sends in one heartbeat, like an AllocateRequest.
type Turn struct {
	Requests []Request
	Releases []*cluster.Container
	// Done says that no task is left. Advanced says that a task has ended inside an executor, which YARN does not
	// see.
	Done, Advanced bool
	// NextMs is when the AM next has something to do even if no container comes or goes. It may be Never.
	NextMs int64
}

// Request sets the number of containers wanted for a stage.
type Request struct {
	Stage int
	Count int64
}

// New returns the AM of an app.
func New(spec *workload.App) Master {
	if spec.Executors != nil {
		return &executorMaster{pipeline: newPipeline(spec.Executors.Tasks), spec: spec.Executors, readyMs: cluster.Never}
	}
	return &stagedMaster{newPipeline(spec.Stages)}
}
