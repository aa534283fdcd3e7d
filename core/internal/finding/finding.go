// Package finding collects what is wrong with the user's files, so that they
// hear of every fault at once.
package finding

import (
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// limit bounds each severity, so that a file of garbage gets a readable answer.
const limit = 100

// List gathers findings in order, without repeats. The zero List is empty.
type List struct {
	kept             []report.Finding
	errors, warnings int
}

// Errorf adds a fault that stops the run.
func (l *List) Errorf(at scenario.Source, code, format string, args ...any) {
	l.add(&l.errors, report.Error, at, code, format, args)
}

// Warnf adds a fault that does not.
func (l *List) Warnf(at scenario.Source, code, format string, args ...any) {
	l.add(&l.warnings, report.Warning, at, code, format, args)
}

func (l *List) add(count *int, severity report.Severity, at scenario.Source, code, format string, args []any) {
	if *count > limit {
		return
	}
	f := report.Finding{Severity: severity, Code: code, File: at.File, Line: at.Line, Message: fmt.Sprintf(format, args...)}
	if slices.Contains(l.kept, f) {
		return
	}
	if *count++; *count > limit {
		f = report.Finding{Severity: severity, Code: "too-many", Message: fmt.Sprintf("only the first %d %ss are shown", limit, severity)}
	}
	l.kept = append(l.kept, f)
}

// Failed reports whether the list holds an error.
func (l *List) Failed() bool { return l.errors > 0 }

// Full reports whether further errors would be dropped, so that a reader can stop.
func (l *List) Full() bool { return l.errors > limit }

// All returns the findings in the order in which they were added.
func (l *List) All() []report.Finding { return append([]report.Finding{}, l.kept...) }

// Clone returns a List that starts with the same findings.
func (l *List) Clone() *List { return &List{slices.Clone(l.kept), l.errors, l.warnings} }
