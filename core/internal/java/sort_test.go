package java

import (
	"cmp"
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

// The wanted order was printed by OpenJDK.
func TestHeapSortFollowsJavaWhenATieIsCalledGreater(t *testing.T) {
	values := []int{7, 3, 12, 1, 9, 14, 5, 6, 11, 2, 15, 8, 4, 13, 10}
	HeapSort(values, func(a, b int) int { return cmp.Or(a/4-b/4, 1) })
	if !slices.Equal(values, []int{3, 1, 2, 5, 4, 7, 6, 10, 8, 9, 11, 14, 15, 12, 13}) {
		t.Errorf("got %v", values)
	}
}
