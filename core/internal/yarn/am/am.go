// Package am has the behaviour of ApplicationMasters: what each kind of app asks for, and when.
package am

import (
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// Master is an ApplicationMaster's behaviour. It beats each second, but a beat is
// run only after a start, after news, or when its last Turn has asked for one.
type Master interface {
	// Restart begins an attempt, which holds no container and has asked for none.
	Restart()
	Beat(app *cluster.App, nowMs int64) Turn
	// Granted returns how long a new container will run.
	Granted(c *cluster.Container, nowMs int64) (durationMs int64, news bool)
	// Ended follows a container that completed or was killed.
	Ended(c *cluster.Container, completed bool, nowMs int64) (news bool)
}

// Foreseer is a Master that knows the containers that it has yet to ask for.
type Foreseer interface {
	// ToCome counts the containers of a stage that are neither running nor done.
	ToCome(stage int) int64
}

// Turn is what an AM does at a beat.
type Turn struct {
	Requests []Request
	Releases []*cluster.Container
	// Done says that no task is left, and Advanced that one has ended unseen by YARN.
	Done, Advanced bool
	// NextMs is when time alone gives the AM more to do, or Never.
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
