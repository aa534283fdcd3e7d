package preemption

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
)

// comparator compares amounts as shares of one total, as YARN's Resources class does.
type comparator struct {
	calc  yarn.Calculator
	total resource.Vector
}

func (compare *comparator) above(a, b resource.Vector) bool {
	return compare.calc.Compare(&compare.total, &a, &b) > 0
}
func (compare *comparator) positive(a resource.Vector) bool {
	return compare.above(a, resource.Vector{})
}
func (compare *comparator) fits(a, b resource.Vector) bool { return compare.calc.Fits(&a, &b) }

func (compare *comparator) lesser(a, b resource.Vector) resource.Vector {
	return *compare.calc.Lesser(&compare.total, &a, &b)
}
func (compare *comparator) greater(a, b resource.Vector) resource.Vector {
	return *compare.calc.Greater(&compare.total, &a, &b)
}

// anyZeroOrNegative reports whether some counted resource is at or below zero.
func (compare *comparator) anyZeroOrNegative(a resource.Vector) bool {
	return slices.Min(a[:compare.calc.Counted()]) <= 0
}

func atLeastZero(a resource.Vector) resource.Vector { return resource.Max(a, resource.Vector{}) }

// subtractNonNegative is Resources.subtractNonNegative. Memory and vcores stop at zero, and custom resources do not.
func subtractNonNegative(a, b resource.Vector) resource.Vector {
	a.Sub(&b)
	a[resource.Memory], a[resource.VCores] = max(a[resource.Memory], 0), max(a[resource.VCores], 0)
	return a
}
