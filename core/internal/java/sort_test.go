package java

import (
	"slices"
	"testing"
)

// The expected orders are OpenJDK 17's, under a comparison that goes round in a circle.
func TestSortsMatchJavasWhenTheOrderIsNotTransitive(t *testing.T) {
	circular := func(a, b int) int { return []int{0, -1, 1}[(a%3-b%3+3)%3] }
	values := []int{5, 3, 8, 1, 9, 2, 7, 4, 6, 0, 11, 10}
	sorted, drained := slices.Clone(values), slices.Clone(values)
	if Sort(sorted, circular); !slices.Equal(sorted, []int{3, 9, 6, 0, 5, 8, 2, 11, 1, 7, 4, 10}) {
		t.Errorf("Sort gives %v", sorted)
	}
	if HeapSort(drained, circular); !slices.Equal(drained, []int{3, 10, 9, 5, 6, 11, 8, 2, 4, 1, 7, 0}) {
		t.Errorf("HeapSort gives %v", drained)
	}
}
