package shrink

import (
	"iter"
	"slices"
	"testing"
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

func TestMinimizeRetriesWhatALaterCutSetsFree(t *testing.T) {
	// 1 is needed only as long as 4 is there.
	fails := func(numbers []int) bool {
		return slices.Contains(numbers, 3) && (slices.Contains(numbers, 1) || !slices.Contains(numbers, 4))
	}
	if got := Minimize([]int{1, 2, 3, 4, 5}, withoutOne, fails); !slices.Equal(got, []int{3}) {
		t.Errorf("got %v, want [3]", got)
	}
}
