package diagnose

import (
	"maps"
	"slices"
	"sort"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Adviser is a Scheduler that can review its settings before anything has run.
type Adviser interface {
	// Advise adds warnings to advice, and works out what each queue's settings allow. Am is the size of AM to count
	// with.
	Advise(am *resource.Vector, advice *Advice) []report.Allowance
}

// adviceShown is how many warnings of one kind are shown. A mistake in a thousand queues must not hide the other
// warnings.
const adviceShown = 5

// Advice gathers an Adviser's warnings.
type Advice struct {
	findings *finding.List
	counts   map[string]int
}

// Warnf adds a warning, or only counts it if there are enough of its code.
func (a *Advice) Warnf(at scenario.Source, code, format string, args ...any) {
	a.counts[code]++
	if a.counts[code] <= adviceShown {
		a.findings.Warnf(at, code, format, args...)
	}
}

// Advise reviews a run that has not begun. It returns no allowances if there are no nodes.
func Advise(s *sim.Sim) []report.Allowance {
	advice := &Advice{s.Findings, map[string]int{}}
	allowances := s.Scheduler().(Adviser).Advise(new(usualAM(s)), advice)
	for _, code := range slices.Sorted(maps.Keys(advice.counts)) {
		more := advice.counts[code] - adviceShown
		if more > 0 {
			s.Findings.Warnf(scenario.Source{}, code, "not shown: %s of the kind %s", textfmt.Count(more, "more warning"), code)
		}
	}
	if s.NodeCount == 0 {
		return nil
	}
	return allowances
}

// usualAM returns the commonest size of AM in the workload, or else the default size.
func usualAM(s *sim.Sim) resource.Vector {
	usual, counts := workload.DefaultAM(), map[resource.Vector]int{}
	for i := range s.Spec.Apps {
		am := s.Spec.Apps[i].AM
		if am != nil {
			counts[am.Size]++
			if counts[am.Size] > counts[usual] {
				usual = am.Size
			}
		}
	}
	return usual
}

// HowMany counts how many containers of a size a limit admits, up to most. Admits is given what the earlier ones
// hold, and says whether one more may start.
func HowMany(size *resource.Vector, most int, admits func(held resource.Vector) bool) int64 {
	return int64(sort.Search(min(most, workload.MaxApps), func(n int) bool {
		var held resource.Vector
		held.AddTimes(size, int64(n))
		return !admits(held)
	}))
}
