package config

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
)

// resizeByVectors is ResourceCalculationDriver.calculateResources, which divides a parent outside legacy queue
// mode. Each resource goes first to absolute amounts, then to percentages of the rest, and then to weights.
//
// As in YARN, the arithmetic goes through fractions of the partition, because they decide
// which way a result rounds. An empty partition makes them NaN, which rounds to zero.
func (t *Tree) resizeByVectors(q *Queue) {
	for _, s := range q.capacities {
		if !s.configured {
			continue
		}
		scales := t.amountScales(q, s)
		for i := range t.Settings.Types {
			part := resourceSplit{
				q: q, of: s, resource: i, total: float64(t.total(s)[i]), left: float64(s.effectiveMin[i]), scale: scales[i],
			}
			for _, by := range []capacityType{byAmount, byPercent, byWeight} {
				part.calculate(by)
			}
		}
	}
	for _, child := range q.allChildren() {
		for _, s := range child.capacities {
			// A scheduler that started in legacy mode derives fractions only from absolute amounts.
			if s.configured && (!t.Options.startedLegacy || s.minVector.has(byAmount)) {
				t.deriveFractions(s, q.on(s.label), t.total(s))
			}
		}
		t.updateAbsoluteCapacities(child)
		if len(child.Children) > 0 {
			t.resizeByVectors(child)
		}
	}
}

// amountScales is AbsoluteResourceCapacityCalculator.setNormalizedResourceRatio. It gives
// the factors that shrink the children's amounts to what the parent has.
func (t *Tree) amountScales(q *Queue, s *labelCapacity) (scales [resource.MaxTypes]float64) {
	scaled := false
	for i, kind := range t.Settings.Types {
		var sum int64
		for _, child := range q.allChildren() {
			below := child.on(s.label)
			if below.configured && below.minVector.types[i] == byAmount {
				sum = java.Long(float64(sum) + float64(below.minVector.values[i]))
			}
		}
		wanted := sum
		if i != resource.Memory {
			// YARN takes the sum for a count of ones, whatever the resource's unit.
			wanted, _ = resource.Convert(sum, "", kind.Unit)
		}
		if wanted != 0 && q.template == nil && !s.minVector.isEmpty() {
			scales[i] = float64(float32(min(sum, s.effectiveMin[i])) / float32(wanted))
			scaled = true
		}
	}
	if !scaled {
		for i := range scales {
			scales[i] = 1
		}
	}
	return scales
}

// resourceSplit is one resource of a parent on one label, while it is divided among the children.
type resourceSplit struct {
	q        *Queue
	of       *labelCapacity
	resource int
	// total is the partition's, and left what the children have not yet taken.
	total, left float64
	scale       float64
}

// calculate serves the children of one capacity type, as AbsoluteResourceCapacityCalculator,
// PercentageQueueCapacityCalculator and WeightQueueCapacityCalculator do.
func (p *resourceSplit) calculate(by capacityType) {
	i, pool := p.resource, p.left
	var children []*labelCapacity
	var weights float64
	for _, child := range p.q.allChildren() {
		s := child.on(p.of.label)
		if s.configured && s.minVector.types[i] == by {
			children = append(children, s)
			weights += float64(s.minVector.values[i])
		}
	}
	parent := float64(p.of.effectiveMin[i])
	poolOfParent := pool / parent
	poolOfTotal := float64(parent / p.total * poolOfParent)
	for _, s := range children {
		var amount float64
		value := float64(s.minVector.values[i])
		switch {
		case by == byAmount:
			amount = math.Floor(float64(p.scale*poolOfParent) * value)
		case by == byPercent:
			amount = math.Floor(p.total * (float64(poolOfTotal*value) / 100))
		case value == weights && value != 0:
			amount = round(pool)
		default:
			amount = round(float64(p.total * float64(poolOfTotal*(value/weights))))
		}
		p.setEffective(s, amount)
	}
}

// round is Java's, in which NaN is zero.
func round(f float64) float64 { return float64(java.Long(math.Floor(f + 0.5))) }

// setEffective is ResourceCalculationDriver.validateCalculatedResources. It holds a child's
// amount to its maximum and to what is left.
func (p *resourceSplit) setEffective(s *labelCapacity, amount float64) {
	i := p.resource
	ceiling := float64(p.of.effectiveMax[i])
	maximum := float64(s.maxVector.values[i])
	if s.maxVector.types[i] == byPercent {
		maximum = float64(p.total * (float64(ceiling/p.total*maximum) / 100))
	}
	maximum = math.Floor(maximum)
	if maximum != 0 {
		ceiling = min(ceiling, maximum)
	}
	if i != resource.Memory && s.effectiveMin[resource.Memory] == 0 {
		amount = 0
	}
	if ceiling < amount {
		amount = ceiling
	}
	if amount > p.left {
		// A managed leaf gets all of its template's capacity, or nothing.
		amount = p.left
		if p.q.template != nil {
			amount = 0
		}
	}
	p.left -= amount
	s.effectiveMin[i], s.effectiveMax[i] = java.Long(amount), java.Long(ceiling)
}
