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
	// Priority orders apps in a queue, highest first. Nil takes the queue's default.
	Priority *int `json:"priority,omitempty"`
	// Lifetime asks YARN to kill the app this long after its submission.
	Lifetime Duration `json:"lifetime,omitempty"`
	// Label is the partition for the AM and the tasks that name none.
	Label  string  `json:"label,omitempty"`
	AM     *AM     `json:"am,omitempty"`
	Tasks  []Stage `json:"tasks,omitempty"`
	Source Source  `json:"-"`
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

// Stage is a number of identical tasks, each in a container of its own.
type Stage struct {
	Name string `json:"name,omitempty"`
	// After names a stage of the same app whose tasks must all end first.
	After string `json:"after,omitempty"`
	// Count is the number of tasks. Nil is one.
	Count *int `json:"count,omitempty"`
	// Resources overrides Profile. What both leave out is the minimum allocation.
	Resources Resources `json:"resources,omitempty"`
	Profile   string    `json:"profile,omitempty"`
	Duration  Duration  `json:"duration"`
	Label     string    `json:"label,omitempty"`
	// Priority orders an app's stages, lowest first; list order breaks ties.
	Priority int `json:"priority,omitempty"`
	// Hosts and Racks are where the tasks would rather run.
	Hosts  []string `json:"hosts,omitempty"`
	Racks  []string `json:"racks,omitempty"`
	Source Source   `json:"-"`
}

// Trace is a file of jobs. Those with no queue or user are dealt in turn to
// Queues (by default every usable leaf) and to Users users (by default 10).
type Trace struct {
	File   string   `json:"file"`
	Queues []string `json:"queues,omitempty"`
	Users  int      `json:"users,omitempty"`
	// Jobs is what the file holds, once it has been read.
	Jobs   []App  `json:"-"`
	Source Source `json:"-"`
}
