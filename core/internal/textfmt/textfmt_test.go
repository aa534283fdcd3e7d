package textfmt

import "testing"

func TestCountsAndLists(t *testing.T) {
	for want, got := range map[string]string{
		"0 slots":            Count(0, "slot"),
		"1 topology":         Count(1, "topology"),
		"2 topologies":       Count(2, "topology"),
		"1000 legal nodes":   Count(int64(1000), "legal node"),
		"":                   List(nil),
		"a":                  List([]string{"a"}),
		"a and b":            List([]string{"a", "b"}),
		"a, b, c and d":      List([]string{"a", "b", "c", "d"}),
		"a, b, c and 2 more": List([]string{"a", "b", "c", "d", "e"}),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
