package policy

import (
	"iter"
	"math/bits"
)

// Resources holds an amount of each of Cluster.Resources.
type Resources []float64

// The indexes of Resources that every cluster has.
const (
	// Memory is in MiB.
	Memory = 0
	// CPU is in vcores under YARN, and in hundredths of a core under Storm.
	CPU = 1
)

// Cluster is the state at the moment of a call.
type Cluster struct {
	// TimeMs is virtual time.
	TimeMs int64
	// Scheduler is capacity, fair or storm.
	Scheduler string
	// Resources names the resources. The scheduler enforces the first Counted of
	// them, so a node can use more than it has of the others. Neither field changes during a run.
	Resources []string
	Counted   int
	// Total is the capacity of all nodes.
	Total Resources
	// Nodes is indexed by ID. It is empty for a policy that has only Share.
	Nodes []Node
	// Changed lists the nodes that have joined or changed since the last call.
	Changed []int
}

// Node is one machine. One that has left the cluster has no capacity.
type Node struct {
	ID                int
	Name, Rack, Label string
	Capacity, Free    Resources
	// Containers counts the containers that run on it, or the executors under Storm.
	Containers int
}

// Request is what one container needs.
type Request struct {
	Size Resources
	// AM is true for an app's ApplicationMaster.
	AM bool
	// Hosts, which are node IDs, and Racks are where it prefers to run.
	Hosts []int
	Racks []string
}

// Ask is an app's request for identical containers. Under Storm the app is
// a topology, the stage a component, and the containers its executors.
type Ask struct {
	Request
	// AppID identifies the app for the whole run.
	AppID                   int
	App, Stage, User, Queue string
	SubmitMs                int64
	// Pending counts the containers that are still wanted.
	Pending int64
	// DurationMs is how long each will run, or -1 if that has no set end.
	DurationMs int64
	// Remaining is the app's work that has not started, in resource-seconds. A
	// task with no end counts as a day.
	Remaining Resources
	// Fullness is what the app's queue (under Storm, its user) holds divided by its
	// share, for the resource where that is highest. It is at most 1,000.
	Fullness float64
}

// Member is a queue or a user, in a list in which parents come before their children.
type Member struct {
	// ID identifies the member for the whole run.
	ID int
	// Parent is an index into the list. It is -1 for a root: there is one for each node label.
	Parent int
	// Name is a queue's full path, or a user's name.
	Name   string
	IsUser bool
	// Weight and Priority are as configured. A higher priority is more urgent.
	Weight   float64
	Priority int
	// Min is the guarantee and Max is the limit. Demand is Used plus all that is pending.
	Min, Max, Used, Demand Resources
	// UsedSeconds sums Used over the run so far.
	UsedSeconds Resources
}

// NodeSet holds node IDs: ID i is bit i%64 of word i/64.
type NodeSet []uint64

// Has reports whether the node is in the set.
func (s NodeSet) Has(id int) bool { return id >= 0 && id>>6 < len(s) && s[id>>6]>>(id&63)&1 != 0 }

// Set puts a node in the set, or takes it out.
func (s *NodeSet) Set(id int, in bool) {
	for id>>6 >= len(*s) {
		*s = append(*s, 0)
	}
	if in {
		(*s)[id>>6] |= 1 << (id & 63)
	} else {
		(*s)[id>>6] &^= 1 << (id & 63)
	}
}

// Len counts the nodes.
func (s NodeSet) Len() (count int) {
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

// All visits the IDs in rising order.
func (s NodeSet) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(w<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
