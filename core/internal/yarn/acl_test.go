package yarn

import (
	"testing"

	"github.com/fairground-sim/fairground/core/internal/workload"
)

func TestACLSyntax(t *testing.T) {
	ana := &workload.User{Name: "ana", Groups: []string{"eng", "ops"}}
	for text, want := range map[string]bool{
		"*": true, " *": true, "bo *": true, "ana": true, "bo,ana": true, "bo\nana": true, " ops": true, "bo sales,ops": true,
		"": false, " ": false, "bo": false, "ops": false, " ana": false, "bo,*": false,
		// The space after the comma starts the list of groups.
		"bo, ana": false, "bo, eng": true,
	} {
		if acl := ParseACL(text); acl.Allows(ana) != want {
			t.Errorf("%q allows ana: got %t, want %t", text, !want, want)
		}
	}
}
