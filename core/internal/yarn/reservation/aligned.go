package reservation

import (
	"container/heap"
	"math"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
)

// slot is one duration's worth of a stage's window.
type slot struct {
	span
	// rank counts from the favoured edge.
	rank int64
	cost float64
	fit  int64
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

// spread is the aligned agent. It cuts the window into slots, and deals gangs in
// small batches to whichever slot has room and the least load.
func (a *attempt) spread(stage *workload.ReservedStage, within span, room curve) (blocks []block, left int64, fatal *refusal) {
	durationMs, left := a.roundUp(stage.DurationMs), stage.Count/stage.Gang
	count := (within.endMs - within.startMs) / durationMs
	if count == 0 {
		return nil, left, nil
	}
	var open slots
	all := make([]slot, count)
	for rank := range count {
		s := &all[rank]
		if s.rank, s.startMs = rank, within.startMs+rank*durationMs; !a.early {
			s.startMs = within.endMs - (rank+1)*durationMs
		}
		s.endMs = s.startMs + durationMs
		if fatal := a.appraise(s, stage, within, room); fatal != nil {
			return nil, left, fatal
		}
		if s.fit > 0 {
			open = append(open, s)
		}
	}
	heap.Init(&open)

	var given curve
	for batch := max(1, max(1, left/count)/a.smoothness); left > 0 && len(open) > 0; {
		best := open[0]
		dealt := min(batch, left, best.fit)
		b := block{best.span, gangs(stage, dealt)}
		a.taken.add(&b, 1)
		given.add(&b, 1)
		if fatal := a.appraise(best, stage, within, room); fatal != nil {
			return nil, left, fatal
		}
		if left -= dealt; best.fit > 0 {
			heap.Fix(&open, 0)
		} else {
			heap.Pop(&open)
		}
	}
	return given.blocks(), left, nil
}

// appraise works out a slot's room, and its cost: load over capacity, summed over its steps.
func (a *attempt) appraise(s *slot, stage *workload.ReservedStage, within span, room curve) *refusal {
	s.fit = math.MaxInt32
	for run := range align(room, a.taken, span{s.startMs, min(s.endMs+1, within.endMs)}) {
		if run.bBegun && !run.b.FitsIn(run.a) {
			// The greedy agent comes next, and only its refusal is told.
			return &refusal{}
		}
		if spare := resource.Diff(*run.a, *run.b); run.startMs < s.endMs {
			s.fit = min(s.fit, a.gangsIn(&spare, stage))
		}
	}
	// Runs of equal load are joined before they are summed, as the rounding can break a tie.
	var level block
	settle := func() {
		ratio := float64(a.calc.Ratio(&level.amount, &a.capacity))
		s.cost += float64(ratio*float64(level.endMs-level.startMs)) / float64(a.stepMs)
	}
	s.cost = 0
	for run := range align(a.load, a.taken, s.span) {
		if load := resource.Sum(*run.a, *run.b); load != level.amount {
			settle()
			level = block{run.span, load}
		}
		level.endMs = run.endMs
	}
	settle()
	return nil
}
