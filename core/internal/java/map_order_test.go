package java

import (
	"slices"
	"testing"
)

// The expected values in this file were printed by OpenJDK 17.

func upTo(n int) (all []int) {
	for i := range n {
		all = append(all, i)
	}
	return all
}

func TestMapOrder(t *testing.T) {
	for name, c := range map[string]struct {
		capacity, stride int
		want             []int
	}{
		"a tiny table":                   {0, 7, []int{0, 4, 3, 2, 1}},
		"a long bucket doubles it":       {16, 16, []int{0, 2, 4, 6, 8, 1, 3, 5, 7}},
		"a tree's root moves to the top": {16, 64, []int{3, 0, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11}},
		"trees split": {16, 32, []int{
			12, 0, 4, 8, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 13, 1, 5, 9, 17, 21, 25, 29, 33, 37, 41, 45, 49, 53, 57,
			14, 6, 2, 10, 18, 22, 26, 30, 34, 38, 42, 46, 50, 54, 58, 15, 7, 3, 11, 19, 23, 27, 31, 35, 39, 43, 47, 51, 55, 59,
		}},
	} {
		if got := MapOrder(upTo(len(c.want)), c.capacity, func(i int) int32 { return int32(i * c.stride) }); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestMapOrderOverTwoThousandTables(t *testing.T) {
	sum, random := int64(0), int32(1)
	for n := range 2000 {
		random = random*1103515245 + 12345
		stride := 1 << (uint32(random) >> 16 % 12)
		for _, i := range MapOrder(upTo(n%300+1), n%70, func(i int) int32 { return int32((i*7919%1009 - 500) * stride) }) {
			sum = sum*31 + int64(i)
		}
	}
	if sum != 1258767135584609278 {
		t.Errorf("the orders sum to %d, which is not Java's sum", sum)
	}
}

func TestACopyOfAFullTableIsLarger(t *testing.T) {
	want := []int{0, 7, 1, 8, 2, 9, 3, 10, 4, 11, 5, 6}
	for _, capacity := range []int{CopyCapacity(12), PutAllCapacity(12)} {
		if got := MapOrder(upTo(12), capacity, func(i int) int32 { return int32(5 * i) }); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestTextAsJavaHasIt(t *testing.T) {
	for f, want := range map[float64]string{
		0: "0.0", 768: "768.0", 0.25: "0.25", 9999999: "9999999.0", 1e7: "1.0E7", 2.262e8: "2.262E8", 0.001: "0.001", 0.0005: "5.0E-4", -1.5: "-1.5",
	} {
		if got := DoubleString(f); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if CompareUTF16("\uffff", "😀") <= 0 || CompareUTF16("Z", "__acker") >= 0 {
		t.Error("strings are not compared by their UTF-16 units")
	}
}
