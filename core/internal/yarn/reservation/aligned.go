package reservation

import (
	"container/heap"
	"math"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
)

// slot is a part of a stage's window that is one duration long (StageAllocatorLowCostAligned.DurationInterval).
type slot struct {
	span
	// rank counts from the favoured end of the window.
	rank int64
	cost float64
	// fit is how many more gangs there is room for.
	fit int64
}

// slots is a heap with the cheapest first.
type slots []*slot

func (s slots) Len() int      { return len(s) }
func (s slots) Swap(i, j int) { s[i], s[j] = s[j], s[i] }
func (s *slots) Push(x any)   { *s = append(*s, x.(*slot)) }

func (s slots) Less(i, j int) bool {
	order := java.Compare(s[i].cost, s[j].cost)
	return order < 0 || order == 0 && s[i].rank < s[j].rank
}

func (s *slots) Pop() any {
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}

// placeAligned places a stage for the aligned agent (StageAllocatorLowCostAligned). It cuts the window into slots,
// and gives small batches of gangs to whichever slot has room and the least load.
func (a *attempt) placeAligned(stage *workload.ReservedStage, within span, room curve) (blocks []block, left int64, abort *refusal) {
	durationMs, left := a.roundUp(stage.DurationMs), stage.Count/stage.Gang
	count := (within.endMs - within.startMs) / durationMs
	if count == 0 {
		return nil, left, nil
	}
	var open slots
	all := make([]slot, count)
	for rank := range count {
		s := &all[rank]
		s.rank, s.startMs = rank, within.startMs+rank*durationMs
		if !a.early {
			s.startMs = within.endMs - (rank+1)*durationMs
		}
		s.endMs = s.startMs + durationMs
		abort = a.measureSlot(s, stage, within, room)
		if abort != nil {
			return nil, left, abort
		}
		if s.fit > 0 {
			open = append(open, s)
		}
	}
	heap.Init(&open)

	var given curve
	batch := max(1, max(1, left/count)/a.smoothness)
	for left > 0 && len(open) > 0 {
		best := open[0]
		placed := min(batch, left, best.fit)
		b := block{best.span, gangs(stage, placed)}
		a.taken.add(&b, 1)
		given.add(&b, 1)
		abort = a.measureSlot(best, stage, within, room)
		if abort != nil {
			return nil, left, abort
		}
		left -= placed
		if best.fit > 0 {
			heap.Fix(&open, 0)
		} else {
			heap.Pop(&open)
		}
	}
	return given.blocks(), left, nil
}

// measureSlot works out a slot's room, and its cost, which is load over capacity, summed over its steps
// (StageAllocatorLowCostAligned.getDurationInterval).
func (a *attempt) measureSlot(s *slot, stage *workload.ReservedStage, within span, room curve) *refusal {
	s.fit = math.MaxInt32
	for run := range align(room, a.taken, span{s.startMs, min(s.endMs+1, within.endMs)}) {
		if run.bBegun && !run.b.FitsIn(run.a) {
			// The greedy agent comes next, and only its refusal is reported.
			return &refusal{}
		}
		if run.startMs < s.endMs {
			spare := resource.Diff(*run.a, *run.b)
			s.fit = min(s.fit, a.gangsIn(&spare, stage))
		}
	}
	// Runs of equal load are joined before they are summed, as the rounding can break a tie.
	var level block
	addCost := func() {
		ratio := float64(a.calc.Ratio(&level.amount, &a.capacity))
		s.cost += float64(ratio*float64(level.endMs-level.startMs)) / float64(a.stepMs)
	}
	s.cost = 0
	for run := range align(a.othersLoad, a.taken, s.span) {
		load := resource.Sum(*run.a, *run.b)
		if load != level.amount {
			addCost()
			level = block{run.span, load}
		}
		level.endMs = run.endMs
	}
	addCost()
	return nil
}
