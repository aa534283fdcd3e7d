package config

import (
	"testing"

	"github.com/fairground-sim/fairground/core/internal/known"
)

func TestNoSettingOfHadoopsIsMasked(t *testing.T) {
	for _, key := range knownKeys {
		// The path is on another machine, and may hold a password.
		if known.Reads(Prefix+key) == (key == "allocation.file") {
			t.Errorf("the package known is wrong about %s", key)
		}
	}
}
