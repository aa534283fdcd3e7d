package config

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
)

// resizeByVectors shares out a parent's resources outside legacy queue mode, and then its
// children's. Each resource goes first to amounts, then to percentages of what
// those leave, then to weights.
//
// The arithmetic keeps YARN's detours through fractions of the partition, since
// they decide which way a result rounds. An empty partition makes them NaN, and so zero.
func (t *Tree) resizeByVectors(q *Queue) {
	for _, s := range q.capacities {
		if !s.configured {
			continue
		}
		scales := t.amountScales(q, s)
		for i := range t.Settings.Types {
			part := resourceSplit{q: q, of: s, resource: i, total: float64(t.total(s)[i]), left: float64(s.effectiveMin[i]), scale: scales[i]}
			for _, by := range []capacityType{byAmount, byPercent, byWeight} {
				part.calculate(by)
			}
		}
	}
	for _, child := range q.allChildren() {
		for _, s := range child.capacities {
			// A scheduler that started in legacy mode works back only from amounts.
			if s.configured && (!t.Options.startedLegacy || s.minVector.has(byAmount)) {
				t.deriveFractions(s, q.on(s.label), t.total(s))
			}
		}
		if t.updateAbsoluteCapacities(child); len(child.Children) > 0 {
			t.resizeByVectors(child)
		}
	}
}

// amountScales shrinks the children's amounts of each resource to what the parent has.
func (t *Tree) amountScales(q *Queue, s *labelCapacity) (scales [resource.MaxTypes]float64) {
	scaled := false
	for i, kind := range t.Settings.Types {
		var sum int64
		for _, child := range q.allChildren() {
			if below := child.on(s.label); below.configured && below.minVector.types[i] == byAmount {
				sum = java.Long(float64(sum) + float64(below.minVector.values[i]))
			}
		}
		wanted := sum
		if i != resource.Memory {
			// YARN takes the sum for a count of ones, whatever the resource's unit.
			wanted, _ = resource.Convert(sum, "", kind.Unit)
		}
		if wanted != 0 && q.template == nil && !s.minVector.isEmpty() {
			scales[i], scaled = float64(float32(min(sum, s.effectiveMin[i]))/float32(wanted)), true
		}
	}
	if !scaled {
		for i := range scales {
			scales[i] = 1
		}
	}
	return scales
}

// resourceSplit is one resource of a parent's share, as it is handed out.
type resourceSplit struct {
	q        *Queue
	of       *labelCapacity
	resource int
	// total is the partition's, and left what the children have not yet taken.
	total, left float64
	scale       float64
}

func (p *resourceSplit) calculate(by capacityType) {
	i, pool := p.resource, p.left
	var children []*labelCapacity
	var weights float64
	for _, child := range p.q.allChildren() {
		if s := child.on(p.of.label); s.configured && s.minVector.types[i] == by {
			children, weights = append(children, s), weights+float64(s.minVector.values[i])
		}
	}
	parent := float64(p.of.effectiveMin[i])
	poolOfParent := pool / parent
	poolOfTotal := float64(parent / p.total * poolOfParent)
	for _, s := range children {
		var amount float64
		switch value := float64(s.minVector.values[i]); {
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

func (p *resourceSplit) setEffective(s *labelCapacity, amount float64) {
	i := p.resource
	ceiling, maximum := float64(p.of.effectiveMax[i]), float64(s.maxVector.values[i])
	if s.maxVector.types[i] == byPercent {
		maximum = float64(p.total * (float64(ceiling/p.total*maximum) / 100))
	}
	if maximum = math.Floor(maximum); maximum != 0 {
		ceiling = min(ceiling, maximum)
	}
	if i != resource.Memory && s.effectiveMin[resource.Memory] == 0 {
		amount = 0
	}
	if ceiling < amount {
		amount = ceiling
	}
	if amount > p.left {
		// A managed leaf gets all of its template's claim, or nothing.
		if amount = p.left; p.q.template != nil {
			amount = 0
		}
	}
	p.left -= amount
	s.effectiveMin[i], s.effectiveMax[i] = java.Long(amount), java.Long(ceiling)
}
