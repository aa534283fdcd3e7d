package java

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOrdersAgreeWithASortWhenTheComparatorIsTransitive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 300 {
		values := random.Perm(n % 30)
		want, tree := slices.Sorted(slices.Values(values)), TreeOrder(values, cmp.Compare)
		Sort(values, cmp.Compare)
		if !slices.Equal(tree, want) || !slices.Equal(values, want) {
			t.Fatalf("tree %v, sort %v", tree, values)
		}
	}
}

// The wanted orders were printed by OpenJDK.
func TestOrdersFollowJavaWhenTheComparatorIsNotTransitive(t *testing.T) {
	circular := func(a, b int) int {
		if a%3 == 0 || b%3 == 0 {
			return cmp.Compare(b, a)
		}
		return cmp.Compare(a, b)
	}
	values := []int{7, 3, 12, 1, 9, 14, 5, 6, 11, 2, 15, 8, 4, 13, 10}
	if got := TreeOrder(values, circular); !slices.Equal(got, []int{15, 12, 9, 1, 2, 4, 5, 7, 8, 10, 11, 13, 14, 6, 3}) {
		t.Errorf("tree: %v", got)
	}
	Sort(values, circular)
	if !slices.Equal(values, []int{15, 12, 9, 6, 1, 2, 4, 5, 7, 8, 10, 11, 13, 14, 3}) {
		t.Errorf("sort: %v", values)
	}
}
