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
	if s.beats.IsCalm() {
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

// wakeNode makes sure that the node beats once endMs has come.
func (s *Sim) wakeNode(node *cluster.Node, endMs int64) {
	if endMs >= node.WakeMs {
		return
	}
	beat := at(node.Spec.OffsetMs, nodePhase, node.Place).recur(heartbeat.IntervalMs, endMs, s.Timers.now)
	if beat.timeMs < node.WakeMs {
		node.WakeMs = beat.timeMs
		s.Timers.agenda.push(beat)
	}
}

func (s *Sim) releaseEnded(node *cluster.Node) {
	nextMs := int64(cluster.Never)
	for i := 0; i < len(node.Containers); {
		if endMs := node.EndsMs[i]; endMs <= s.NowMs {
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

// shrink ends a draining node's beat. YARN cuts such a node down to what it
// held before the offer, so that its idle room leaves the cluster at once.
func (s *Sim) shrink(node *cluster.Node, held resource.Vector) {
	if len(node.Containers) > 0 && held != node.Capacity {
		s.beats.NextCacheEpoch()
		s.ResizeNode(node, held)
		s.beats.NodeChanged(node)
		s.scheduler.Resized()
		if relabeller, ok := s.scheduler.(Relabeller); ok {
			relabeller.Relabel(node)
		}
	}
	// YARN hears of the AMs that this beat killed before it hears that the node is empty.
	s.restartLostAMs()
	if len(node.Containers) == 0 {
		s.leave(node)
	}
}
