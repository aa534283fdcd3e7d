package heartbeat

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// Skipper finds the next beat that could matter. A node beats if a container
// of its has ended (a timer says so), if it is watched, or if it has room and its
// partition is not known to be refused. Every other beat is skipped.
type Skipper struct {
	// OnNode, unless it is nil, hears of each NodeChanged.
	OnNode interface{ NodeChanged(node *cluster.Node) }

	state     *cluster.State
	scheduler Scheduler
	// skipsNone makes every node beat each second. cachesNothing keeps CacheEpoch at zero.
	skipsNone, cachesNothing bool
	cacheEpoch               int64

	// ring holds every node of the run in the order in which they beat in a second.
	// The sets below have a bit for each place in it.
	ring []*cluster.Node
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
	// waitS is the longest Outcome.WaitS since the last change.
	waitS int64

	// run counts the beats that were not skipped. missed corrects due for the
	// nodes that have not been there all along.
	run, missed int64
}

// NewSkipper returns a Skipper that knows no scheduler yet.
func NewSkipper(state *cluster.State, skipsNone bool) *Skipper {
	words, partitions := (len(state.Nodes)+63)/64, len(state.Partitions)
	h := &Skipper{
		state: state, skipsNone: skipsNone, cachesNothing: skipsNone,
		ring: slices.Clone(state.Nodes), firstAt: make([]int, IntervalMs+1),
		present: make(bitset, words), unreserved: make(bitset, words), watched: make(bitset, words),
		epoch: 1, refusedAt: make([]int64, partitions),
	}
	for range partitions {
		h.roomy = append(h.roomy, make(bitset, words))
	}
	slices.SortStableFunc(h.ring, func(a, b *cluster.Node) int { return cmp.Compare(a.Spec.OffsetMs, b.Spec.OffsetMs) })
	for place, node := range h.ring {
		node.Place = place
		h.firstAt[node.Spec.OffsetMs+1]++
	}
	for ms := range IntervalMs {
		h.firstAt[ms+1] += h.firstAt[ms]
	}
	return h
}

// Attach comes before any node is present.
func (h *Skipper) Attach(scheduler Scheduler) {
	h.scheduler, h.offersFull = scheduler, h.state.Traits.OffersFullNodes
}

// CacheNothing is for a run with plugins, whose answers may change at any call.
func (h *Skipper) CacheNothing() { h.cachesNothing = true }

// CacheEpoch implements Hints.
func (h *Skipper) CacheEpoch() int64 {
	if h.cachesNothing {
		return 0
	}
	return h.cacheEpoch
}

// NextCacheEpoch ends the time in which remembered refusals hold.
func (h *Skipper) NextCacheEpoch() { h.cacheEpoch++ }

// Epoch rises at each change, and at each beat that moves a counter.
func (h *Skipper) Epoch() int64 { return h.epoch }

// WaitS is how many seconds of beats could still turn a refusal, counted from the last change.
func (h *Skipper) WaitS() int64 { return h.waitS }

// Changing forgets every refusal.
func (h *Skipper) Changing() {
	h.epoch++
	h.calmMs, h.waitS = h.state.NowMs, 0
}

// OfferAgain implements Hints.
func (h *Skipper) OfferAgain() {
	clear(h.refusedAt)
	h.fullRefusedAt, h.calmMs = 0, h.state.NowMs
}

// NodeChanged implements Hints.
func (h *Skipper) NodeChanged(node *cluster.Node) {
	if h.OnNode != nil {
		h.OnNode.NodeChanged(node)
	}
	reserved := node.Reservation != nil
	beatsEachSecond := reserved && !h.state.Traits.WatchesReservations || node.Draining || node.Watched
	h.unreserved.set(node.Place, node.Present && !reserved)
	h.watched.set(node.Place, node.Present && beatsEachSecond)
	h.roomy[node.Partition].set(node.Place, node.Present && h.scheduler.HasRoom(node))
}

// Watch implements Hints.
func (h *Skipper) Watch(node *cluster.Node, on bool) {
	node.Watched = on
	h.NodeChanged(node)
}

// NodeAt is the node with that place in the order of beats.
func (h *Skipper) NodeAt(place int) *cluster.Node { return h.ring[place] }

// NodesWithRoom visits the nodes of a partition for which the scheduler's HasRoom holds.
func (h *Skipper) NodesWithRoom(partition int) iter.Seq[*cluster.Node] {
	return h.nodesIn(h.roomy[partition])
}

func (h *Skipper) nodesIn(set bitset) iter.Seq[*cluster.Node] {
	return func(yield func(*cluster.Node) bool) {
		for w, word := range set {
			for ; word != 0; word &= word - 1 {
				if !yield(h.ring[w<<6+bits.TrailingZeros64(word)]) {
					return
				}
			}
		}
	}
}

// Next returns the first beat that must run, from nowMs up to limitMs. AfterPlace is that of
// the node that has just had its beat, or -1 if none has in this millisecond.
func (h *Skipper) Next(nowMs int64, afterPlace int, limitMs int64) (timeMs int64, place int, found bool) {
	secondMs := nowMs - nowMs%IntervalMs
	from := afterPlace + 1
	if afterPlace < 0 {
		from = h.firstAt[nowMs-secondMs]
	}
	for range 2 {
		end := len(h.ring)
		if left := limitMs - secondMs; left < 0 {
			break
		} else if left < IntervalMs {
			end = h.firstAt[left+1]
		}
		if place := h.firstWanted(from, end); place < end {
			return secondMs + h.ring[place].Spec.OffsetMs, place, true
		}
		secondMs, from = secondMs+IntervalMs, 0
	}
	return 0, 0, false
}

// firstWanted returns the first place from there on whose node must beat, or at least end.
func (h *Skipper) firstWanted(from, end int) int {
	for ; from < end; from = (from | 63) + 1 {
		word := h.watched[from>>6]
		if h.skipsNone {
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

// IsCalm reports whether a whole second has passed in which no beat did anything.
func (h *Skipper) IsCalm() bool { return h.state.NowMs > h.calmMs+IntervalMs && !h.skipsNone }

// SkipTo passes over the whole seconds before targetMs in a calm cluster, and returns how long they last.
// The reserved nodes' beats in that time are counted in bulk.
func (h *Skipper) SkipTo(targetMs int64) (skippedMs int64) {
	for partition := range h.refusedAt {
		h.refusedAt[partition] = h.epoch
	}
	h.fullRefusedAt = h.epoch
	seconds := (targetMs - h.state.NowMs - 1) / IntervalMs
	if targetMs == cluster.Never || seconds <= 0 {
		return 0
	}
	for node := range h.nodesIn(h.watched) {
		if node.Reservation != nil {
			h.scheduler.Repeat(node, seconds)
		}
	}
	return seconds * IntervalMs
}

// Offer runs the scheduler's part of a beat. If that decides nothing, it notes which beats can be skipped.
func (h *Skipper) Offer(node *cluster.Node) {
	h.run++
	epoch := h.epoch
	outcome := h.scheduler.Beat(node)
	if epoch != h.epoch {
		return
	}
	if outcome.CounterMoved {
		h.epoch++
		h.calmMs = h.state.NowMs
	}
	if outcome.WaitS > 0 {
		h.calmMs, h.waitS = h.state.NowMs, max(h.waitS, outcome.WaitS)
	}
	if outcome.AnyNode {
		h.refusedAt[node.Partition] = h.epoch
	}
	if outcome.AnyFullNode {
		h.fullRefusedAt = h.epoch
	}
}
