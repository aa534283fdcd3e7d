package sim

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/report"
)

// Node is one machine. Only the Sim changes it.
type Node struct {
	Index     int
	Spec      *workload.Node `checkpoint:"share"`
	Partition int
	// Capacity is the Spec's until the node drains. Free may be negative in a
	// resource that the scheduler does not count.
	Capacity, Free resource.Vector
	// Containers are in order of allocation.
	Containers  []*Container
	Reservation *Container
	// endsMs parallels Containers, so that a beat need not fetch those that run on.
	endsMs []int64

	Present, Draining bool
	// left tells a node that has gone from one that has yet to join.
	left bool

	place   int
	watched bool
	// isLost is set from the moment that it leaves.
	isLost bool
	// wakeMs is the beat at which a container is next released.
	wakeMs int64
	// usedMs is when it joined or last released a container, and dueMs when it will join a pool that has ordered it.
	usedMs, dueMs int64
	// mostContainers is what sizes YARN's hash table of them.
	mostContainers int
}

func newNode(index int, spec *workload.Node) *Node {
	return &Node{Index: index, Spec: spec, Partition: spec.Partition, wakeMs: Never, dueMs: Never}
}

// Used is what the node's containers hold.
func (n *Node) Used() resource.Vector { return resource.Diff(n.Capacity, n.Free) }

// HashedContainers lists the node's containers in the order of YARN's table of them.
func (n *Node) HashedContainers() []*Container {
	containers := slices.Clone(n.Containers)
	java.SortByHash(containers, n.mostContainers, (*Container).Hash)
	return containers
}

func (s *Sim) join(node *Node) {
	node.Present, node.Draining, node.isLost, node.usedMs, node.mostContainers = true, false, false, s.now.timeMs, 0
	s.totals.nodeMs -= s.now.timeMs
	s.NodeCount++
	s.mostNodes = max(s.mostNodes, s.NodeCount)
	s.beats.present.set(node.place, true)
	s.beats.missed += beatsOf(node, s.now.timeMs)
	s.resize(node, node.Spec.Capacity)
}

// leave takes a node out of the cluster, and its containers with it.
func (s *Sim) leave(node *Node) {
	node.isLost = true
	for _, c := range node.HashedContainers() {
		s.release(c, report.Release, false)
	}
	if node.Reservation != nil {
		s.Unreserve(node)
	}
	node.Present, node.left = false, true
	s.totals.nodeMs += s.now.timeMs
	s.NodeCount--
	s.beats.present.set(node.place, false)
	s.beats.missed -= beatsOf(node, s.now.timeMs)
	s.resize(node, resource.Vector{})
	s.scheduler.Resized()
}

// shrink ends a draining node's beat. YARN cuts such a node down to what it
// held before the offer, so that its idle room leaves the cluster at once.
func (s *Sim) shrink(node *Node, held resource.Vector) {
	if len(node.Containers) > 0 && held != node.Capacity {
		s.resize(node, held)
		s.scheduler.Resized()
		if relabeller, ok := s.scheduler.(Relabeller); ok {
			relabeller.Relabel(node)
		}
	}
	// YARN hears of the AMs that this beat killed before it hears that the node is empty.
	s.restartOrphans()
	if len(node.Containers) == 0 {
		s.leave(node)
	}
}

func (s *Sim) resize(node *Node, capacity resource.Vector) {
	s.Changed()
	s.shocks++
	s.totals.capacity.accrue(&s.Cluster, s.now.timeMs, len(s.Plan.Types))
	growth := resource.Diff(capacity, node.Capacity)
	node.Capacity = capacity
	node.Free.Add(&growth)
	s.Cluster.Add(&growth)
	s.Partitions[node.Partition].Add(&growth)
	s.Review(node)

	if growth == capacity {
		s.Largest = resource.Max(s.Largest, capacity)
		return
	}
	s.Largest = resource.Vector{}
	for _, other := range s.Nodes {
		s.Largest = resource.Max(s.Largest, other.Capacity)
	}
}

// wake makes sure that the node beats once endMs has come.
func (s *Sim) wake(node *Node, endMs int64) {
	if endMs >= node.wakeMs {
		return
	}
	if beat := at(node.Spec.OffsetMs, nodePhase, node.place).recur(beatMs, endMs, s.now); beat.timeMs < node.wakeMs {
		node.wakeMs = beat.timeMs
		s.agenda.push(beat)
	}
}

func (s *Sim) releaseEnded(node *Node) {
	nextMs := int64(Never)
	for i := 0; i < len(node.Containers); {
		if endMs := node.endsMs[i]; endMs <= s.now.timeMs {
			s.release(node.Containers[i], report.Release, true)
		} else {
			nextMs = min(nextMs, endMs)
			i++
		}
	}
	node.wakeMs = Never
	s.wake(node, nextMs)
}
