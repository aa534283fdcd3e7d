package capacity

import (
	"errors"

	"github.com/fairground-sim/fairground/core/scenario"
)

// Refresh implements sim.Scheduler.
func (s *Scheduler) Refresh(*scenario.Refresh) error {
	// After the tree has changed: s.mirrorTree(), s.Resized(), s.unparkAll().
	return errors.New("refresh is not simulated yet")
}
