package preemption

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
)

// gauge compares amounts as shares of one total.
type gauge struct {
	calc  yarn.Calculator
	total resource.Vector
}

func (g *gauge) above(a, b resource.Vector) bool { return g.calc.Compare(&g.total, &a, &b) > 0 }
func (g *gauge) positive(a resource.Vector) bool { return g.above(a, resource.Vector{}) }
func (g *gauge) fits(a, b resource.Vector) bool  { return g.calc.Fits(&a, &b) }

func (g *gauge) lesser(a, b resource.Vector) resource.Vector { return *g.calc.Lesser(&g.total, &a, &b) }
func (g *gauge) greater(a, b resource.Vector) resource.Vector {
	return *g.calc.Greater(&g.total, &a, &b)
}

// exhausted reports whether some counted resource is at or below zero.
func (g *gauge) exhausted(a resource.Vector) bool { return slices.Min(a[:g.calc.Counted()]) <= 0 }

func atLeastZero(a resource.Vector) resource.Vector { return resource.Max(a, resource.Vector{}) }

// less is a − b, in which memory and vcores stop at zero and custom resources do not.
func less(a, b resource.Vector) resource.Vector {
	a.Sub(&b)
	a[resource.Memory], a[resource.VCores] = max(a[resource.Memory], 0), max(a[resource.VCores], 0)
	return a
}
