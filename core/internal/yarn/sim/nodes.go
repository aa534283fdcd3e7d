package sim

import (
	"iter"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/heartbeat"
	"github.com/fairground-sim/fairground/core/report"
)

// NodesWithRoom visits the nodes of a partition for which the scheduler's HasRoom holds.
func (s *Sim) NodesWithRoom(partition int) iter.Seq[*cluster.Node] {
	return s.beats.NodesWithRoom(partition)
}

// nextBeat returns the first beat after now that must run, if it comes before limit.
func (s *Sim) nextBeat(limit moment) (moment, bool) {
	now := &s.Timers.now
	if s.beats.IsIdle() {
		now.timeMs += s.beats.SkipTo(min(limit.timeMs, s.options.UntilMs))
		s.NowMs = now.timeMs
	}
	afterPlace := -1
	if now.phase() == nodePhase {
		afterPlace = now.index()
	}
	timeMs, place, found := s.beats.Next(now.timeMs, afterPlace, limit.timeMs)
	beat := at(timeMs, nodePhase, place)
	return beat, found && beat.before(limit)
}

// nodeBeat releases the node's ended containers, and then offers it to the scheduler, as AbstractYarnScheduler.nodeUpdate does.
func (s *Sim) nodeBeat(node *cluster.Node) {
	if !node.Present {
		return
	}
	if node.WakeMs <= s.NowMs {
		s.releaseEnded(node)
	}
	if !node.Draining {
		s.beats.Offer(node)
		return
	}
	held := node.Used()
	s.beats.Offer(node)
	s.shrink(node, held)
}

// wakeNode makes sure that the node's first heartbeat from endMs on is not skipped.
func (s *Sim) wakeNode(node *cluster.Node, endMs int64) {
	if endMs >= node.WakeMs {
		return
	}
	beat := at(node.Spec.OffsetMs, nodePhase, node.Place).nextOccurrence(heartbeat.IntervalMs, endMs, s.Timers.now)
	if beat.timeMs < node.WakeMs {
		node.WakeMs = beat.timeMs
		s.Timers.pending.push(beat)
	}
}

func (s *Sim) releaseEnded(node *cluster.Node) {
	nextMs := int64(cluster.Never)
	for i := 0; i < len(node.Containers); {
		endMs := node.EndsMs[i]
		if endMs <= s.NowMs {
			s.release(node.Containers[i], report.Release, true)
		} else {
			nextMs = min(nextMs, endMs)
			i++
		}
	}
	node.WakeMs = cluster.Never
	s.wakeNode(node, nextMs)
}

func (s *Sim) join(node *cluster.Node) {
	s.beats.NextCacheEpoch()
	s.AddNode(node)
	s.beats.PresenceChanged(node)
}

// leave takes a node out of the cluster, and its containers with it.
func (s *Sim) leave(node *cluster.Node) {
	node.Lost = true
	for _, c := range node.HashedContainers() {
		s.release(c, report.Release, false)
	}
	if node.Reservation != nil {
		s.Unreserve(node)
	}
	s.beats.NextCacheEpoch()
	s.RemoveNode(node)
	s.beats.PresenceChanged(node)
	s.scheduler.Resized()
}

// shrink ends a draining node's heartbeat. AbstractYarnScheduler.nodeUpdate reduces a DECOMMISSIONING node to what it
// held before the offer, so that its free room leaves the cluster at once.
func (s *Sim) shrink(node *cluster.Node, held resource.Vector) {
	if len(node.Containers) > 0 && held != node.Capacity {
		s.beats.NextCacheEpoch()
		s.ResizeNode(node, held)
		s.beats.NodeChanged(node)
		s.scheduler.Resized()
		relabeller, ok := s.scheduler.(Relabeller)
		if ok {
			relabeller.Relabel(node)
		}
	}
	// YARN learns of the AMs that this heartbeat killed before it learns that the node is empty.
	s.restartLostAMs()
	if len(node.Containers) == 0 {
		s.leave(node)
	}
}
