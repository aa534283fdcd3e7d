// Package scenario holds the simulator's input: a cluster, its configuration,
// a workload and the events that befall them. docs/reference/scenario.md describes the
// file form. Encoding a Scenario as JSON gives a file that Fairground reads.
package scenario

// Version is the newest scenario format.
const Version = 1

// The schedulers that a scenario can name.
const (
	Capacity = "capacity"
	Fair     = "fair"
	Storm    = "storm"
)

// File is one of the user's files. Name is a slash-separated path, against
// which the names inside a scenario are resolved.
type File struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

// Source is where a value was written. The zero Source is a default.
type Source struct {
	File string
	Line int
}

// Scenario is everything that decides a run.
type Scenario struct {
	Version      int                  `json:"version,omitempty"`
	Seed         int64                `json:"seed,omitempty"`
	Scheduler    string               `json:"scheduler,omitempty"`
	Start        Date                 `json:"start,omitempty"`
	Files        []string             `json:"files,omitempty"`
	Config       Config               `json:"config,omitempty"`
	Allocations  *Allocations         `json:"allocations,omitempty"`
	Nodes        []NodeGroup          `json:"nodes,omitempty"`
	Labels       map[string]Label     `json:"labels,omitempty"`
	Users        map[string]User      `json:"users,omitempty"`
	Profiles     map[string]Resources `json:"profiles,omitempty"`
	Apps         []App                `json:"apps,omitempty"`
	Traces       []Trace              `json:"traces,omitempty"`
	TraceQueues  []string             `json:"traceQueues,omitempty"`
	Overrides    []Override           `json:"overrides,omitempty"`
	Reservations []Reservation        `json:"reservations,omitempty"`
	Topologies   []Topology           `json:"topologies,omitempty"`
	Events       []Event              `json:"events,omitempty"`
	Plugins      Plugins              `json:"plugins,omitzero"`
	Expect       []Expectation        `json:"expect,omitempty"`
}

// Date is a clock time in RFC 3339, such as 2026-03-10T00:00:00Z.
type Date string

// NodeGroup is one node or, with a Count, that many alike, named Name-0,
// Name-1 and so on.
type NodeGroup struct {
	Name      string    `json:"name"`
	Count     *int      `json:"count,omitempty"`
	Rack      string    `json:"rack,omitempty"`
	Label     string    `json:"label,omitempty"`
	Resources Resources `json:"resources,omitempty"`
	// Autoscale lets the number of nodes follow the work. Count is then the first, and Min by default.
	Autoscale *Autoscale `json:"autoscale,omitempty"`
	// Host, Slots and Ports are Storm's. Host is the node's name unless supervisors
	// share a machine. Slots is a number of ports, and Ports lists them instead.
	Host  string `json:"host,omitempty"`
	Slots *int   `json:"slots,omitempty"`
	Ports []int  `json:"ports,omitempty"`
	// State is that of a cluster's node that takes no containers, such as "unhealthy". Its Count is 0.
	State  string `json:"-"`
	Source Source `json:"-"`
}

// Autoscale bounds a node group that grows on pending work, and gives back idle nodes.
type Autoscale struct {
	Min int `json:"min,omitempty"`
	Max int `json:"max"`
	// Delay runs from the order of a node to its joining. Nil is 5 minutes.
	Delay *Duration `json:"delay,omitempty"`
	// IdleTimeout is how long a node is kept empty. Nil is 10 minutes.
	IdleTimeout *Duration `json:"idleTimeout,omitempty"`
}

// Label describes a node partition. A label is exclusive unless it says otherwise.
type Label struct {
	Exclusive *bool `json:"exclusive,omitempty"`
}

// User gives a user's groups, the primary one first.
type User struct {
	Groups []string `json:"groups,omitempty"`
}
