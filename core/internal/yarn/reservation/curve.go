package reservation

import (
	"iter"
	"slices"
	"sort"

	"github.com/fairground-sim/fairground/core/internal/resource"
)

// curve is resources over time, run-length encoded (RLESparseResourceAllocation).
// Each step's amount holds until the next step, and that stretch of time is called a run. Before the first step there is nothing.
type curve []step

type step struct {
	atMs   int64
	amount resource.Vector
}

// span is the time from startMs up to, and not including, endMs.
type span struct{ startMs, endMs int64 }

func (s span) shifted(byMs int64) span { return span{s.startMs + byMs, s.endMs + byMs} }

// block is one amount over a span.
type block struct {
	span
	amount resource.Vector
}

// stepsUpTo counts the steps at or before timeMs.
func (c curve) stepsUpTo(timeMs int64) int {
	return sort.Search(len(c), func(i int) bool { return c[i].atMs > timeMs })
}

func (c curve) at(timeMs int64) (amount resource.Vector) {
	n := c.stepsUpTo(timeMs)
	if n > 0 {
		amount = c[n-1].amount
	}
	return amount
}

// nextChange is the time of the first step after timeMs, or never.
func (c curve) nextChange(timeMs int64) int64 {
	n := c.stepsUpTo(timeMs)
	if n < len(c) {
		return c[n].atMs
	}
	return never
}

// within is a view of the steps that are in force during s, or at its very end (RLESparseResourceAllocation.getRangeOverlapping).
func (c curve) within(s span) curve {
	end := c.stepsUpTo(s.endMs)
	return c[max(0, c[:end].stepsUpTo(s.startMs)-1):end:end]
}

// add adds a block that many times, in place (RLESparseResourceAllocation.addInterval). Equal neighbours are merged.
// The first step stays even if its amount is zero, because some of YARN's checks start there.
func (c *curve) add(b *block, times int64) {
	first, end := c.split(b.startMs), c.split(b.endMs)
	for i := first; i < end; i++ {
		(*c)[i].amount.AddTimes(&b.amount, times)
	}
	c.mergeWithPrevious(end)
	c.mergeWithPrevious(first)
}

// split returns the index of the step at timeMs, which it makes if need be.
func (c *curve) split(timeMs int64) int {
	n := c.stepsUpTo(timeMs)
	if n > 0 && (*c)[n-1].atMs == timeMs {
		return n - 1
	}
	*c = slices.Insert(*c, n, step{timeMs, c.at(timeMs)})
	return n
}

func (c *curve) mergeWithPrevious(i int) {
	if i > 0 && (*c)[i].amount == (*c)[i-1].amount {
		*c = slices.Delete(*c, i, i+1)
	}
}

// withStep appends a step, unless it changes nothing.
func (c curve) withStep(timeMs int64, amount *resource.Vector) curve {
	if len(c) > 0 && c[len(c)-1].amount == *amount {
		return c
	}
	return append(c, step{timeMs, *amount})
}

// blocks lists the runs that hold something. The last step must be empty.
func (c curve) blocks() (blocks []block) {
	for i := 1; i < len(c); i++ {
		if !c[i-1].amount.IsZero() {
			blocks = append(blocks, block{span{c[i-1].atMs, c[i].atMs}, c[i-1].amount})
		}
	}
	return blocks
}

// over yields each run's part of s.
func (c curve) over(s span) iter.Seq2[span, *resource.Vector] {
	return func(yield func(span, *resource.Vector) bool) {
		steps := c.within(s)
		for i := range steps {
			run := span{max(steps[i].atMs, s.startMs), s.endMs}
			if i+1 < len(steps) {
				run.endMs = steps[i+1].atMs
			}
			if run.startMs < run.endMs && !yield(run, &steps[i].amount) {
				return
			}
		}
	}
}

// repeated repeats the curve from each multiple of periodMs, and returns the part over s (PeriodicRLESparseResourceAllocation).
func (c curve) repeated(periodMs int64, s span) (result curve) {
	if len(c) == 0 {
		return nil
	}
	for originMs := s.startMs - s.startMs%periodMs; originMs <= s.endMs; originMs += periodMs {
		for _, each := range c.within(s.shifted(-originMs)) {
			n := len(result)
			if n > 0 && result[n-1].atMs == each.atMs+originMs {
				result = result[:n-1]
			}
			result = append(result, step{each.atMs + originMs, each.amount})
		}
	}
	return result
}

// pair is what two curves hold over one run. A curve that has not begun gives nothing.
type pair struct {
	span
	a, b *resource.Vector
	// bBegun says that the second curve has a step at or before the run.
	bBegun bool
}

// align yields the runs of s over which neither curve changes, from where the first of them begins.
func align(a, b curve, s span) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		var nothing resource.Vector
		i, j := a.stepsUpTo(s.startMs), b.stepsUpTo(s.startMs)
		for p := (pair{span: s, a: &nothing, b: &nothing}); p.startMs < s.endMs; p.startMs = p.endMs {
			if i > 0 {
				p.a = &a[i-1].amount
			}
			p.bBegun = j > 0
			if p.bBegun {
				p.b = &b[j-1].amount
			}
			nextA, nextB := a.timeOf(i), b.timeOf(j)
			p.endMs = min(nextA, nextB, s.endMs)
			if i+j > 0 && !yield(p) {
				return
			}
			if nextA == p.endMs {
				i++
			}
			if nextB == p.endMs {
				j++
			}
		}
	}
}

// timeOf is the time of step i, or never if there is no such step.
func (c curve) timeOf(i int) int64 {
	if i < len(c) {
		return c[i].atMs
	}
	return never
}

type operator func(a, b resource.Vector) resource.Vector

// combine applies an operator to two curves over s (RLESparseResourceAllocation.merge). The result is empty outside s.
func combine(a, b curve, s span, op operator) curve {
	a, b = a.within(s), b.within(s)
	result := make(curve, 0, len(a)+len(b)+1)
	for p := range align(a, b, s) {
		amount := op(*p.a, *p.b)
		result = result.withStep(p.startMs, &amount)
	}
	return result.withStep(s.endMs, &resource.Vector{})
}

// overlay is combine for sums and differences, with a quirk of YARN's: if one curve is empty, the other is not cut to s.
// That changes the aligned agent's costs and the policy's averages.
func overlay(a, b curve, s span, op operator) curve {
	a, b = a.within(s), b.within(s)
	switch {
	case len(b) == 0:
		return a
	case len(a) == 0:
		alone := slices.Clone(b)
		for i := range alone {
			alone[i].amount = op(resource.Vector{}, alone[i].amount)
		}
		return alone
	}
	return combine(a, b, s, op)
}

// shortfall finds the first run of s in which taken, once begun, is more than room in some resource.
func shortfall(room, taken curve, s span) (pair, bool) {
	for p := range align(room, taken, s) {
		if p.bBegun && !p.b.FitsIn(p.a) {
			return p, true
		}
	}
	return pair{}, false
}
