package resource

import (
	"testing"

	"github.com/fairground-sim/fairground/core/scenario"
)

func TestOverlayConvertsToEachTypesUnit(t *testing.T) {
	types := append(Standard(), Type{Name: "disk", Unit: "M"})
	got, err := types.Overlay(Vector{1, 2}, scenario.Resources{"memory-mb": {Value: 100, Unit: "G"}, "disk": {Value: 3, Unit: "Gi"}})
	if want := (Vector{95367, 2, 3221}); got != want || err != nil {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if text := types.Format(got); text != "95,367 MB, 2 vcores, 3,221M disk" {
		t.Errorf("formatted as %q", text)
	}
	for name, amount := range (scenario.Resources{"gpu": {Value: 1}, "disk": {Value: 1 << 60, Unit: "Pi"}}) {
		if _, err := types.Overlay(Vector{}, scenario.Resources{name: amount}); err == nil {
			t.Errorf("%s=%v was accepted", name, amount)
		}
	}
}
