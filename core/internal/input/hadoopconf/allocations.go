package hadoopconf

import (
	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/scenario"
)

// IsAllocations recognises the FairScheduler's allocation file.
func IsAllocations(file *format.File) bool { return file.XML.Name == "allocations" }

// ReadAllocations keeps the text as it is, for the FairScheduler to read.
func ReadAllocations(file *format.File) *scenario.Scenario {
	file.Copy.KeepAllocations(file.Text)
	start := scenario.Source{File: file.Name, Line: 1}
	return &scenario.Scenario{Allocations: &scenario.Allocations{XML: string(file.Text), Source: start}}
}
