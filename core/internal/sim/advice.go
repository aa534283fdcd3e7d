package sim

import (
	"sort"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/report"
)

// Adviser is a Scheduler that can review its settings before anything has run.
type Adviser interface {
	// Advise adds warnings to the Findings, and works out each queue's allowance for AMs that ask for am.
	Advise(am *resource.Vector) []report.Allowance
}

// Advise reviews a run that has not begun. It returns no allowances if there are no nodes.
func (s *Sim) Advise() []report.Allowance {
	allowances := s.scheduler.(Adviser).Advise(new(s.usualAM()))
	if s.NodeCount == 0 {
		return nil
	}
	return allowances
}

// usualAM is the commonest size in the workload, or else that of an app that names none.
func (s *Sim) usualAM() resource.Vector {
	usual, counts := workload.DefaultAM(), map[resource.Vector]int{}
	for i := range s.Plan.Apps {
		if am := s.Plan.Apps[i].AM; am != nil {
			if counts[am.Size]++; counts[am.Size] > counts[usual] {
				usual = am.Size
			}
		}
	}
	return usual
}

// HowMany counts the containers of a size that are let in one after another, up to
// most. Admits is asked about one more, with what the earlier ones hold.
func HowMany(size *resource.Vector, most int, admits func(held resource.Vector) bool) int64 {
	return int64(sort.Search(min(most, workload.MaxApps), func(n int) bool {
		var held resource.Vector
		held.AddTimes(size, int64(n))
		return !admits(held)
	}))
}
