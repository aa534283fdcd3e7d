package config

import (
	"slices"
	"testing"

	"github.com/fairground-sim/fairground/core/internal/known"
)

func TestNoSettingOfHadoopsIsMasked(t *testing.T) {
	v := newKnownSettings()
	for _, setting := range slices.Concat(v.global, v.spellings("user-settings.ana.weight")) {
		if !known.Reads(prefix + setting) {
			t.Errorf("the package known does not list %s", setting)
		}
	}
}
