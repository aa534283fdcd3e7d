package reservation

import (
	"flag"
	"testing"

	"pgregory.net/rapid"

	"github.com/fairground-sim/fairground/core/internal/resource"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// plain is the same function as a curve, with one entry for each millisecond.
type plain [horizon]resource.Vector

const horizon = 48

func drawSpan(t *rapid.T, endMs int64) span {
	startMs := rapid.Int64Range(0, endMs-1).Draw(t, "start")
	return span{startMs, rapid.Int64Range(startMs+1, endMs).Draw(t, "end")}
}

// drawCurve adds and takes away blocks before endMs, in both forms.
func drawCurve(t *rapid.T, endMs int64) (c curve, p plain) {
	for range rapid.IntRange(0, 12).Draw(t, "blocks") {
		b := block{span: drawSpan(t, endMs)}
		b.amount = resource.Vector{rapid.Int64Range(1, 3).Draw(t, "memory"), rapid.Int64Range(0, 1).Draw(t, "vcores")}
		times := rapid.SampledFrom([]int64{1, 1, 2, -1}).Draw(t, "times")
		c.add(&b, times)
		for ms := b.startMs; ms < b.endMs; ms++ {
			p[ms].AddTimes(&b.amount, times)
		}
	}
	return c, p
}

func mustBeMerged(t *rapid.T, c curve) {
	for i := 1; i < len(c); i++ {
		if c[i].atMs <= c[i-1].atMs || c[i].amount == c[i-1].amount {
			t.Fatalf("steps %d and %d are out of order or equal: %v", i-1, i, c)
		}
	}
}

func mustMatch(t *rapid.T, c curve, s span, want func(ms int64) resource.Vector) {
	for ms := s.startMs; ms < s.endMs; ms++ {
		if got := c.at(ms); got != want(ms) {
			t.Fatalf("at %d it holds %v, want %v: %v", ms, got, want(ms), c)
		}
	}
}

func TestACurveHoldsWhatAnArrayWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, p := drawCurve(t, horizon-1)
		whole, part, fromArray := span{0, horizon}, drawSpan(t, horizon), func(ms int64) resource.Vector { return p[ms] }
		mustBeMerged(t, c)
		mustMatch(t, c, whole, fromArray)
		mustMatch(t, c.within(part), part, fromArray)

		var rebuilt, fromRuns curve
		for _, each := range c.blocks() {
			rebuilt.add(&each, 1)
		}
		for run, amount := range c.over(part) {
			fromRuns.add(&block{run, *amount}, 1)
		}
		mustMatch(t, rebuilt, whole, fromArray)
		mustMatch(t, fromRuns, part, fromArray)

		next := min(c.nextChange(part.startMs), horizon)
		mustMatch(t, c, span{part.startMs, next}, func(int64) resource.Vector { return p[part.startMs] })
		if next < horizon && next != c[0].atMs && p[next] == p[part.startMs] {
			t.Fatalf("nothing changes at %d: %v", next, c)
		}
	})
}

func TestCurvesCombineAsArraysWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, plainA := drawCurve(t, horizon-1)
		b, plainB := drawCurve(t, horizon-1)
		s := drawSpan(t, horizon)
		for _, op := range []operator{resource.Sum, resource.Diff, resource.Min, resource.Max} {
			want := func(ms int64) (amount resource.Vector) {
				if s.startMs <= ms && ms < s.endMs {
					amount = op(plainA[ms], plainB[ms])
				}
				return amount
			}
			mustBeMerged(t, combine(a, b, s, op))
			mustMatch(t, combine(a, b, s, op), span{0, horizon}, want)
		}
		difference := func(ms int64) resource.Vector { return resource.Diff(plainA[ms], plainB[ms]) }
		mustMatch(t, overlay(a, b, s, resource.Diff), s, difference)

		firstMs := int64(-1)
		for ms := s.endMs - 1; ms >= s.startMs && len(b) > 0 && ms >= b[0].atMs; ms-- {
			if !plainB[ms].FitsIn(&plainA[ms]) {
				firstMs = ms
			}
		}
		if run, short := shortfall(a, b, s); short != (firstMs >= 0) || short && run.startMs != firstMs {
			t.Fatalf("the shortfall is %v, %t; want it at %d", run.span, short, firstMs)
		}
	})
}

func TestACycleRepeatsAsAnArrayWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		periodMs := rapid.Int64Range(1, 16).Draw(t, "period")
		c, p := drawCurve(t, periodMs)
		s := drawSpan(t, 200)
		mustMatch(t, c.repeated(periodMs, s), s, func(ms int64) resource.Vector { return p[ms%periodMs] })
	})
}
