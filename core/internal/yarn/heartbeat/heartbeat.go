// Package heartbeat finds the next node heartbeat that could change anything, so that a run can skip the others.
// A day of 600 nodes has 52 million heartbeats, and most of them are refused for the same reason as the one before.
//
// Skipping never changes a report. Scheduler and Hints are all that a scheduler has to do with it.
package heartbeat

import "github.com/fairground-sim/fairground/core/internal/yarn/cluster"

// IntervalMs is the time between two beats of a node or an AM.
const IntervalMs = 1000

// Scheduler is what skipping asks of a scheduler.
type Scheduler interface {
	// HasRoom reports whether a beat could give the node anything new. Nodes with
	// no room and no reservation do not beat.
	HasRoom(node *cluster.Node) bool
	// Beat offers a node to the apps.
	Beat(node *cluster.Node) Outcome
	// Repeat stands for that many beats of a reserved node, none of which decides anything.
	Repeat(node *cluster.Node, times int64)
}

// Hints is what a scheduler tells skipping outside a beat.
type Hints interface {
	// OfferAgain has every node beat again, after a change that affects beats but that no report shows.
	OfferAgain()
	// NodeChanged follows a change in what HasRoom would say of a node.
	NodeChanged(node *cluster.Node)
	// Watch has a node beat each second, as a reserved one does, or no longer.
	Watch(node *cluster.Node, on bool)
	// CacheEpoch changes at every step other than a node's ordinary beat. A remembered refusal holds
	// only within one epoch. It is zero in a run in which nothing may be remembered.
	CacheEpoch() int64
}

// Outcome tells what a beat that decided nothing means for the beats to come.
type Outcome struct {
	// AnyNode says that nothing about this node mattered. Until something changes,
	// a beat of any unreserved node of its partition would do nothing at all.
	AnyNode bool
	// AnyFullNode says the same of the nodes with no room.
	AnyFullNode bool
	// CounterMoved says that the beat changed a counter or a cached figure, so the next may go otherwise.
	CounterMoved bool
	// WaitS, if positive, says that beats alone may turn a refusal within that many seconds.
	WaitS int64
}
