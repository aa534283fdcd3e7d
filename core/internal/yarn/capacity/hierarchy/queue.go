// Package hierarchy is the CapacityScheduler's queue tree: what the configuration
// says, what it refuses, and what each queue is due as the cluster changes. It
// knows nothing of containers.
package hierarchy

import "github.com/fairground-sim/fairground/core/internal/resource"

// Queue is one queue's settings, with everything inherited already resolved.
// A refresh changes a Queue in place.
type Queue struct {
	Path   string
	Parent *Queue
	// Children are in the order that breaks ties between them.
	Children []*Queue
	Leaf     bool
	// Quotas has one entry for each of the cluster's partitions, the default first.
	Quotas []Quota

	Stopped bool
	// DefaultLabel is the partition of asks that name none.
	DefaultLabel  string
	MaxAllocation resource.Vector
	// MaxParallelApps bounds the runnable apps in this queue and below it.
	MaxParallelApps int
	// Priority ranks the queue among its siblings, if their parent has ByPriority.
	Priority   int
	ByPriority bool
	// NoPreemption protects the queue from other queues; NoIntraPreemption, its apps from each other.
	NoPreemption      bool
	NoIntraPreemption bool

	// The rest concerns leaves.

	// FairOrder serves the app with the least memory first, and not the oldest.
	FairOrder       bool
	SizeBasedWeight bool
	// UserLimitPercent is minimum-user-limit-percent, from 0 to 100.
	UserLimitPercent float32
	// UserLimitFactor is -1 when it is off.
	UserLimitFactor float32
	// UserWeights lists the users whose weight is set. Others weigh 1.
	UserWeights map[string]float32
}

// Quota is what a queue is due on one partition.
type Quota struct {
	// Accessible says that the queue may use the partition. The default one is open to all.
	Accessible bool
	// Min and Max are the effective guarantee and maximum for the nodes now present.
	Min, Max resource.Vector
	// ConfiguredMin is the guarantee as written, if it was written in absolute terms.
	ConfiguredMin resource.Vector
	// Capacity is the fraction of the parent; the other two are fractions of the partition.
	Capacity, AbsoluteCapacity, AbsoluteMax float32
	// Yardstick is what use is measured against when siblings are ranked. It is
	// Min, except in an auto-created leaf that has been given no capacity.
	Yardstick resource.Vector
	// AMFraction is maximum-am-resource-percent.
	AMFraction float32
}
