package jobs

import (
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Occurrences gathers the records of a trace that have the same problem, so that they get one warning.
type Occurrences struct {
	count int
	first scenario.Source
	lines []string
}

// Add notes one more record.
func (o *Occurrences) Add(at scenario.Source) {
	const shown = 10
	o.count++
	if o.count == 1 {
		o.first = at
	}
	line := strconv.Itoa(at.Line)
	if len(o.lines) < shown && (o.lines == nil || o.lines[len(o.lines)-1] != line) {
		o.lines = append(o.lines, line)
	} else if len(o.lines) == shown {
		o.lines = append(o.lines, "…")
	}
}

// Warn does nothing if no record was added.
func (o *Occurrences) Warn(findings *finding.List, code, message string) {
	if o.count == 1 {
		findings.Warnf(o.first, code, "%s", message)
	} else if o.count > 1 {
		findings.Warnf(o.first, code, "%s (%d in all, on lines %s)", message, o.count, strings.Join(o.lines, ", "))
	}
}
