package props

import (
	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Overlay returns a new Set, in which change is laid over s and nothing has been read.
func (s *Set) Overlay(change scenario.Config, findings *finding.List) *Set {
	config := make(scenario.Config, 0, len(s.entries)+len(change))
	for _, name := range s.Names() {
		config = append(config, scenario.Property{Name: name, Value: s.entries[name].value, Source: s.entries[name].source})
	}
	return New(append(config, change...), findings)
}

// Reporting returns the same properties, with their faults going to another list.
func (s *Set) Reporting(findings *finding.List) *Set {
	return &Set{Findings: findings, entries: s.entries}
}
