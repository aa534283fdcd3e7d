package main

import (
	"strings"
	"testing"
)

func TestOnlyTheListedDifferenceIsExpected(t *testing.T) {
	known, err := readKnownDifferences()
	if err != nil {
		t.Fatal(err)
	}
	for name, entry := range known {
		if entry.Cause == "" || entry.Difference == "" {
			t.Errorf("%s needs a cause and a difference", name)
		}
	}

	known = knownDifferences{"plans-1": {Cause: "The cause.", Difference: "a node\n"}}
	for _, c := range []struct {
		name, found string
		expected    bool
		message     string
	}{
		{"plans-1", "a node", true, "The cause."},
		{"plans-1", "a queue", false, "has changed"},
		{"plans-1", "", false, "has gone"},
		{"plans-2", "a node", false, ""},
		{"plans-2", "", true, ""},
	} {
		expected, message := known.check(c.name, c.found)
		if expected != c.expected || !strings.Contains(message, c.message) {
			t.Errorf("%s with %q: got %t, %q", c.name, c.found, expected, message)
		}
	}
}
