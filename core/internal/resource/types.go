package resource

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Type is one kind of resource, and the unit in which a Vector counts it.
type Type struct {
	Name string
	Unit string
}

// Types names the entries of a Vector. It is fixed when a scenario is loaded.
type Types []Type

// Standard returns memory in MiB and vcores, which YARN always has.
func Standard() Types { return Types{{"memory", "Mi"}, {"vcores", ""}} }

// Index finds a type by name, or returns -1. It also accepts memory-mb, YARN's name for memory.
func (ts Types) Index(name string) int {
	if name == "memory-mb" {
		name = "memory"
	}
	return slices.IndexFunc(ts, func(t Type) bool { return t.Name == name })
}

// Overlay returns base with the given amounts in place of its own.
func (ts Types) Overlay(base Vector, amounts scenario.Resources) (Vector, error) {
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		i := ts.Index(name)
		if i < 0 {
			return base, fmt.Errorf("no node has the resource %q, and yarn.resource-types does not declare it", name)
		}
		amount, err := ts[i].Amount(amounts[name])
		if err != nil {
			return base, fmt.Errorf("%s: %w", name, err)
		}
		base[i] = amount
	}
	return base, nil
}

// Amount expresses q in the type's unit.
func (t Type) Amount(q scenario.Quantity) (int64, error) {
	if q.Unit == "" {
		return q.Value, nil
	}
	return Convert(q.Value, q.Unit, t.Unit)
}

// Named returns v in the report's form.
func (ts Types) Named(v Vector) report.Resources {
	named := make(report.Resources, len(ts))
	for i, t := range ts {
		named[t.Name] = v[i]
	}
	return named
}

// Format writes v for a message, such as "2,048 MB, 1 vcore". It leaves out the
// custom resources that are zero.
func (ts Types) Format(v Vector) string {
	var parts []string
	for i, t := range ts {
		if i <= VCores || v[i] != 0 {
			parts = append(parts, t.Format(v[i]))
		}
	}
	return strings.Join(parts, ", ")
}

// Format writes one amount for a message. MiB are called MB, as YARN calls them.
func (t Type) Format(amount int64) string {
	switch {
	case t.Name == "memory":
		return humanize.Comma(amount) + " MB"
	case t.Name == "vcores" && amount == 1:
		return "1 vcore"
	}
	return humanize.Comma(amount) + t.Unit + " " + t.Name
}
