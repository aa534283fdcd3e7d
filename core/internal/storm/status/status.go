// Package status holds the result of scheduling a topology: the text that Storm
// shows, and Fairground's reason if the topology is not scheduled.
package status

import (
	"fmt"

	"github.com/fairground-sim/fairground/core/internal/storm/resources"
	"github.com/fairground-sim/fairground/core/report"
)

// InternalError is Storm's text for a topology at which the scheduler throws an exception.
const InternalError = "Internal Error - Exception thrown when scheduling. Please check logs for details"

// Status is the latest result for one topology.
type Status struct {
	// Text is what Storm passes to Cluster.setStatus, word for word.
	Text       string
	Reason     report.Reason
	Shortfalls []report.Shortfall
}

// Because returns a Status that has only a reason.
func Because(code report.ReasonCode, format string, args ...any) Status {
	return Status{Reason: report.Reason{Code: code, Message: fmt.Sprintf(format, args...)}}
}

// Addf adds a sentence to the reason.
func (s *Status) Addf(format string, args ...any) {
	s.Reason.Message += ". " + fmt.Sprintf(format, args...)
}

// AddShortfall adds the figures that a check compared. The node may be empty.
func (s *Status) AddShortfall(what string, needed, available float64, node string) {
	s.Shortfalls = append(s.Shortfalls, report.Shortfall{
		Resource:  what,
		Needed:    resources.Round(needed),
		Available: resources.Round(available),
		Short:     resources.Round(needed - available),
		Node:      node,
	})
}

// OutOf returns the code for a lack of one kind of resource.
func OutOf(kind int) report.ReasonCode {
	switch kind {
	case resources.Memory:
		return report.OutOfMemory
	case resources.CPU:
		return report.OutOfCPU
	}
	return report.OutOfGeneric
}
