package sim

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
)

const beatMs = 1000

// heartbeats finds the next beat that could matter. A node beats if a container
// of its has ended (a timer says so), if it is watched, or if it has room and its
// partition is not known to be refused. Every other beat is skipped.
type heartbeats struct {
	// ring holds every node of the run in the order in which they beat in a second.
	// The sets below have a bit for each place in it.
	ring []*Node
	// firstAt[ms] is the first place whose offset is at least ms.
	firstAt []int `checkpoint:"share"`

	present, unreserved bitset
	// watched nodes are reserved or draining, and so do something at each beat.
	watched bitset
	roomy   []bitset

	// epoch rises at each change. A partition is refused while refusedAt equals it.
	epoch     int64
	refusedAt []int64
	// fullRefusedAt does the same for the nodes with no room, if offersFull lets them beat at all.
	fullRefusedAt int64
	offersFull    bool
	// calmMs is the last time at which anything changed or was waiting on a counter.
	calmMs int64
	// patienceS is the longest Outcome.PatienceS since the last change.
	patienceS int64

	// run counts the beats that were not skipped. missed corrects due for the
	// nodes that have not been there all along.
	run, missed int64
}

type bitset []uint64

func (b bitset) set(i int, on bool) {
	if on {
		b[i>>6] |= 1 << (i & 63)
	} else {
		b[i>>6] &^= 1 << (i & 63)
	}
}

func newHeartbeats(nodes []*Node, partitions int) heartbeats {
	words := (len(nodes) + 63) / 64
	h := heartbeats{
		ring: slices.Clone(nodes), firstAt: make([]int, beatMs+1),
		present: make(bitset, words), unreserved: make(bitset, words), watched: make(bitset, words),
		epoch: 1, refusedAt: make([]int64, partitions),
	}
	for range partitions {
		h.roomy = append(h.roomy, make(bitset, words))
	}
	slices.SortStableFunc(h.ring, func(a, b *Node) int { return cmp.Compare(a.Spec.OffsetMs, b.Spec.OffsetMs) })
	for place, node := range h.ring {
		node.place = place
		h.firstAt[node.Spec.OffsetMs+1]++
	}
	for ms := range beatMs {
		h.firstAt[ms+1] += h.firstAt[ms]
	}
	return h
}

func (h *heartbeats) unsettle(nowMs int64) {
	h.epoch++
	h.calmMs = nowMs
}

// Review notes a change in whether a node has room, or is watched.
func (s *Sim) Review(node *Node) {
	if s.plugins != nil {
		s.plugins.touch(node)
	}
	reserved := node.Reservation != nil
	s.beats.unreserved.set(node.place, node.Present && !reserved)
	s.beats.watched.set(node.place, node.Present && (reserved && !s.Traits.WatchesReservations || node.Draining || node.watched))
	s.beats.roomy[node.Partition].set(node.place, node.Present && s.scheduler.HasRoom(node))
}

// Watch has a node beat each second, as a reserved one does, or no longer.
func (s *Sim) Watch(node *Node, on bool) {
	node.watched = on
	s.Review(node)
}

// Stir has every node beat again, after a tick that changed what a beat may do
// but nothing that the report shows.
func (s *Sim) Stir() {
	clear(s.beats.refusedAt)
	s.beats.fullRefusedAt, s.beats.calmMs = 0, s.now.timeMs
}

// NodesWithRoom visits the nodes of a partition for which the scheduler's HasRoom holds.
func (s *Sim) NodesWithRoom(partition int) iter.Seq[*Node] {
	return s.beats.nodesIn(s.beats.roomy[partition])
}

func (h *heartbeats) nodesIn(set bitset) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for w, word := range set {
			for ; word != 0; word &= word - 1 {
				if !yield(h.ring[w<<6+bits.TrailingZeros64(word)]) {
					return
				}
			}
		}
	}
}

// nextBeat returns the first beat after now that must run, if it comes before limit.
func (s *Sim) nextBeat(limit moment) (moment, bool) {
	h := &s.beats
	if s.now.timeMs > h.calmMs+beatMs && !s.options.EveryHeartbeat {
		s.leap(limit)
	}
	secondMs := s.now.timeMs - s.now.timeMs%beatMs
	from := h.firstAt[s.now.timeMs-secondMs]
	if s.now.phase() == nodePhase {
		from = s.now.index() + 1
	}
	for range 2 {
		end := len(h.ring)
		if left := limit.timeMs - secondMs; left < 0 {
			break
		} else if left < beatMs {
			end = h.firstAt[left+1]
		}
		if place := h.firstWanted(from, end, s.options.EveryHeartbeat); place < end {
			beat := at(secondMs+h.ring[place].Spec.OffsetMs, nodePhase, place)
			return beat, beat.before(limit)
		}
		secondMs, from = secondMs+beatMs, 0
	}
	return moment{}, false
}

// firstWanted returns the first place from there on whose node must beat, or at least end.
func (h *heartbeats) firstWanted(from, end int, everyNode bool) int {
	for ; from < end; from = (from | 63) + 1 {
		word := h.watched[from>>6]
		if everyNode {
			word = h.present[from>>6]
		} else if h.offersFull && h.fullRefusedAt != h.epoch {
			word |= h.unreserved[from>>6]
		}
		for partition, epoch := range h.refusedAt {
			if epoch != h.epoch {
				word |= h.roomy[partition][from>>6]
			}
		}
		if word >>= from & 63; word != 0 {
			return from + bits.TrailingZeros64(word)
		}
	}
	return end
}

// leap is called after a whole second in which no beat did anything. None will
// until the next timer, so the reserved nodes' beats up to then are counted in bulk.
func (s *Sim) leap(limit moment) {
	h := &s.beats
	for partition := range h.refusedAt {
		h.refusedAt[partition] = h.epoch
	}
	h.fullRefusedAt = h.epoch
	targetMs := min(limit.timeMs, s.options.UntilMs)
	seconds := (targetMs - s.now.timeMs - 1) / beatMs
	if targetMs == Never || seconds <= 0 {
		return
	}
	for node := range h.nodesIn(h.watched) {
		if node.Reservation != nil {
			s.scheduler.Repeat(node, seconds)
		}
	}
	s.now.timeMs += seconds * beatMs
}

// nodeBeat releases the node's ended containers, and then offers it to the scheduler.
func (s *Sim) nodeBeat(node *Node) {
	if !node.Present {
		return
	}
	h := &s.beats
	h.run++
	if node.wakeMs <= s.now.timeMs {
		s.releaseEnded(node)
	}
	if node.Draining {
		defer s.shrink(node, node.Used())
	}
	epoch := h.epoch
	outcome := s.scheduler.Beat(node)
	if decided := epoch != h.epoch; !decided {
		if outcome.Stirred {
			h.unsettle(s.now.timeMs)
		}
		if outcome.PatienceS > 0 {
			h.calmMs, h.patienceS = s.now.timeMs, max(h.patienceS, outcome.PatienceS)
		}
		if outcome.AnyNode {
			h.refusedAt[node.Partition] = h.epoch
		}
		if outcome.AnyFullNode {
			h.fullRefusedAt = h.epoch
		}
	}
}

// beatsOf counts a node's beats before timeMs, had it been there from the start.
func beatsOf(node *Node, timeMs int64) int64 {
	return (timeMs - node.Spec.OffsetMs + beatMs - 1) / beatMs
}

// Heartbeats counts the node beats so far, and those of them that were skipped.
func (s *Sim) Heartbeats() (total, skipped int64) {
	h, timeMs := &s.beats, s.TimeMs()
	total = int64(s.NodeCount)*(timeMs/beatMs) - h.missed
	end := h.firstAt[timeMs%beatMs+1]
	for w := 0; w<<6 < end; w++ {
		total += int64(bits.OnesCount64(h.present[w] << max(0, (w+1)<<6-end)))
	}
	return total, max(0, total-h.run)
}
