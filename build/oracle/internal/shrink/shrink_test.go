package shrink

import (
	"context"
	"iter"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func withoutOne(numbers []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for i := range numbers {
			if !yield(slices.Delete(slices.Clone(numbers), i, i+1)) {
				return
			}
		}
	}
}

func TestMinimizeRetriesACutThatALaterOneAllows(t *testing.T) {
	// 1 is needed only as long as 4 is there.
	fails := func(_ context.Context, numbers []int) bool {
		return slices.Contains(numbers, 3) && (slices.Contains(numbers, 1) || !slices.Contains(numbers, 4))
	}
	got := Minimize(t.Context(), time.Hour, []int{1, 2, 3, 4, 5}, withoutOne, fails)
	if !slices.Equal(got, []int{3}) {
		t.Errorf("got %v, want [3]", got)
	}
}

func TestMinimizePassesOverACaseThatLoops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loopsWithoutTwo := func(ctx context.Context, numbers []int) bool {
			if !slices.Contains(numbers, 2) {
				<-ctx.Done()
			}
			return true
		}
		got := Minimize(t.Context(), time.Minute, []int{1, 2, 3}, withoutOne, loopsWithoutTwo)
		if !slices.Equal(got, []int{2}) {
			t.Errorf("got %v, want [2]", got)
		}
	})
}

func TestMinimizeStopsAtItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := func(context.Context, []int) bool {
			time.Sleep(4500 * time.Millisecond)
			return true
		}
		got := Minimize(t.Context(), time.Minute, make([]int, 100), withoutOne, slow)
		if len(got) != 87 {
			t.Errorf("%d numbers are left, want 87 after the 13 tries that fit in a minute", len(got))
		}
	})
}
