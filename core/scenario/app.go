package scenario

import json "github.com/goccy/go-json"

// App is one YARN application or, with a Count, that many, submitted Every
// apart and named Name-0, Name-1 and so on.
type App struct {
	Name   string   `json:"name"`
	User   string   `json:"user,omitempty"`
	Queue  string   `json:"queue,omitempty"`
	Submit Duration `json:"submit,omitempty"`
	Count  *int     `json:"count,omitempty"`
	Every  Duration `json:"every,omitempty"`
	// After names an app that must finish before this one is submitted.
	After string `json:"after,omitempty"`
	// Reservation names the one to run in. Its queue is then the default for Queue.
	Reservation string `json:"reservation,omitempty"`
	// Priority orders apps in a queue, highest first. Nil takes the queue's default.
	Priority *int `json:"priority,omitempty"`
	// Lifetime asks YARN to kill the app this long after its submission.
	Lifetime Duration `json:"lifetime,omitempty"`
	// Label is the partition for the AM and the tasks that name none.
	Label string `json:"label,omitempty"`
	AM    *AM    `json:"am,omitempty"`
	// Executors, if set, hold the tasks in their slots.
	Executors *Executors `json:"executors,omitempty"`
	// Session keeps the app, once its tasks are done, until it is killed.
	Session bool    `json:"session,omitempty"`
	Tasks   []Stage `json:"tasks,omitempty"`
	// Observed is set beside the run's own times, and changes nothing in it.
	Observed *Observed `json:"observed,omitempty"`
	Source   Source    `json:"-"`
}

// Observed is what a real cluster did with an app. Each time counts from the submission.
type Observed struct {
	// Start runs to the AM's start, Wait to the first task's container, and Elapsed to the app's end.
	Start   *Duration `json:"start,omitempty"`
	Wait    *Duration `json:"wait,omitempty"`
	Elapsed *Duration `json:"elapsed,omitempty"`
	// Estimate says that the app's containers were worked back from its totals.
	Estimate bool `json:"estimate,omitempty"`
}

// AM is an app's ApplicationMaster. What Resources leaves out is 1Gi and 1 vcore.
type AM struct {
	// Unmanaged marks an AM that runs outside the cluster. It is written `am: none`.
	Unmanaged bool
	Resources Resources
	Label     string
}

// MarshalJSON writes the label beside the resources, as a scenario file does.
func (am AM) MarshalJSON() ([]byte, error) {
	if am.Unmanaged {
		return json.Marshal("none")
	}
	fields := make(map[string]any, len(am.Resources)+1)
	for name, amount := range am.Resources {
		fields[name] = amount
	}
	if am.Label != "" {
		fields["label"] = am.Label
	}
	return json.Marshal(fields)
}

// Executors are containers that stay while tasks come and go, as Spark's and Tez's do.
type Executors struct {
	// Resources is 1Gi and 1 vcore unless it says otherwise. Overhead is added to
	// its memory, and is by default a tenth of that, and at least 384 MiB.
	Resources Resources  `json:"resources,omitempty"`
	Overhead  *Megabytes `json:"overhead,omitempty"`
	Label     string     `json:"label,omitempty"`
	// TaskCores is how many of an executor's vcores a task takes. Nil is one.
	TaskCores *int `json:"taskCores,omitempty"`
	// Count is the fixed number or, with dynamic allocation, the first.
	Count *int `json:"count,omitempty"`

	// Any of these turns dynamic allocation on.
	Min                     *int      `json:"min,omitempty"`
	Max                     *int      `json:"max,omitempty"`
	IdleTimeout             *Duration `json:"idleTimeout,omitempty"`
	BacklogTimeout          *Duration `json:"backlogTimeout,omitempty"`
	SustainedBacklogTimeout *Duration `json:"sustainedBacklogTimeout,omitempty"`

	Source Source `json:"-"`
}

// IsDynamic reports whether their number follows the work.
func (e *Executors) IsDynamic() bool {
	return e.Min != nil || e.Max != nil || e.IdleTimeout != nil || e.BacklogTimeout != nil || e.SustainedBacklogTimeout != nil
}

// Stage is a number of tasks of one size, each in a container or an executor's slot of its own.
type Stage struct {
	Name string `json:"name,omitempty"`
	// After names the stages of the same app whose tasks must all end first.
	After []string `json:"after,omitempty"`
	// Delay is a pause between their end, or the AM's first beat, and this stage.
	Delay Duration `json:"delay,omitempty"`
	// Count is the number of tasks. Nil is one.
	Count *int `json:"count,omitempty"`
	// Resources overrides Profile. What both leave out is the minimum allocation.
	Resources Resources `json:"resources,omitempty"`
	Profile   string    `json:"profile,omitempty"`
	// Duration is that of every task. Durations, in place of it and of Count, has one for each.
	Duration  Duration   `json:"duration"`
	Durations []Duration `json:"durations,omitempty"`
	Label     string     `json:"label,omitempty"`
	// Priority orders an app's stages, lowest first; list order breaks ties.
	Priority int `json:"priority,omitempty"`
	// Hosts and Racks are where the tasks would rather run.
	Hosts []string `json:"hosts,omitempty"`
	Racks []string `json:"racks,omitempty"`
	// Tags mark the tasks' containers, and Constraint, in YARN's syntax, places them by others' tags.
	Tags       []string `json:"tags,omitempty"`
	Constraint string   `json:"constraint,omitempty"`
	Source     Source   `json:"-"`
}

// Trace is a file of jobs. Those with no queue or user are dealt in turn to
// Queues (by default the scenario's TraceQueues, or else every usable leaf) and to Users users (by default 10).
type Trace struct {
	File   string   `json:"file"`
	Queues []string `json:"queues,omitempty"`
	Users  int      `json:"users,omitempty"`
	// Jobs is what the file holds, once it has been read.
	Jobs []App `json:"-"`
	// Seeded says that the Jobs were drawn from the scenario's seed.
	Seeded bool `json:"-"`
	// Turns, if set, gives each job its turn among the queues. A negative one is the job's position.
	Turns  []int  `json:"-"`
	Source Source `json:"-"`
}
