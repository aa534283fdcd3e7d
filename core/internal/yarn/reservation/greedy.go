package reservation

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
)

// placeGreedily places a stage for GreedyReservationAgent (StageAllocatorGreedyRLE). It starts at the favoured end of the
// window, places as many gangs as fit for one whole duration, and then moves past the bottleneck. Left counts the gangs
// that it could not place. Like YARN, it does not count what it has just placed, so the policy may refuse the overlap.
func (a *attempt) placeGreedily(stage *workload.ReservedStage, within span, room curve) (blocks []block, left int64) {
	room = combine(room, a.taken, within, resource.Diff)
	durationMs := a.roundUp(stage.DurationMs)
	for left = stage.Count / stage.Gang; left > 0 && within.startMs+durationMs <= within.endMs; {
		slot := span{within.startMs, within.startMs + durationMs}
		seen := slot
		if !a.early {
			// From the deadline, YARN also looks at the run that ends where the slot starts.
			slot = span{within.endMs - durationMs, within.endMs}
			seen = span{max(within.startMs, slot.startMs-1), slot.endMs}
		}
		fit, bottleneck := a.findBottleneck(room, seen, stage, left)
		if fit > 0 {
			blocks = append(blocks, block{slot, gangs(stage, fit)})
			left -= fit
			a.taken.add(&blocks[len(blocks)-1], 1)
		}
		if a.early {
			within.startMs = bottleneck.endMs
		} else {
			within.endMs = max(bottleneck.startMs, slot.startMs)
		}
	}
	return blocks, left
}

// findBottleneck finds how many of the wanted gangs fit all through s, and the run that decides it.
// That is the first run with no room, or else the last of the tightest ones, counted from the favoured end.
func (a *attempt) findBottleneck(room curve, s span, stage *workload.ReservedStage, wanted int64) (fit int64, bottleneck span) {
	type run struct {
		span
		fit int64
	}
	var runs []run
	for each, amount := range room.over(s) {
		runs = append(runs, run{each, min(wanted, a.gangsIn(amount, stage))})
	}
	if !a.early {
		slices.Reverse(runs)
	}
	fit = wanted
	for _, each := range runs {
		if fit > 0 && each.fit <= fit {
			fit, bottleneck = each.fit, each.span
		}
	}
	return fit, bottleneck
}
