package config

import (
	"slices"

	"github.com/fairground-sim/fairground/core/scenario"
)

// Properties that the ConstraintSolverStrategy reads.
const (
	ConstraintsKey = "topology.ras.constraints"
	spreadKey      = "topology.spread.components"
)

// readConstraints follows ConstraintSolverConfig.computeComponentConstraints. The property is either a list
// of pairs of components that may not share a worker, or a map from each component to its constraints.
func (t *TopologyDetails) readConstraints(c *properties) {
	written := c.get(ConstraintsKey)
	_, isList := written.Value.([]any)
	if isList {
		for _, pair := range c.items(written) {
			names := c.texts(pair)
			if len(names) < 2 {
				c.badValue(pair, "a list of two components")
				continue
			}
			markIncompatible(t.findConstrained(c, written, names[0]), t.findConstrained(c, written, names[1]))
		}
	} else {
		for _, entry := range c.fields(written) {
			component := t.findConstrained(c, written, entry.key)
			for _, constraint := range c.fields(entry.Property) {
				t.readConstraint(c, written, component, constraint)
			}
		}
	}
	spread := c.get(spreadKey)
	for _, name := range c.texts(spread) {
		component := t.findConstrained(c, spread, name)
		if component != nil && component.MaxPerNode == 0 {
			component.MaxPerNode = 1
		}
	}
}

func (t *TopologyDetails) readConstraint(c *properties, written scenario.Property, component *Component, constraint field) {
	switch constraint.key {
	case "maxNodeCoLocationCnt":
		limit := c.integerOf(constraint.Property, 0, 0)
		if component != nil {
			component.MaxPerNode = limit
		}
	case "incompatibleComponents":
		single, isSingle := constraint.Value.(string)
		if isSingle {
			constraint.Value = []any{single}
		}
		for _, name := range c.texts(constraint.Property) {
			markIncompatible(component, t.findConstrained(c, written, name))
		}
	default:
		c.findings.Errorf(written.Source, "bad-value",
			"%s is not a constraint; use maxNodeCoLocationCnt or incompatibleComponents", constraint.Name)
	}
}

// findConstrained returns the component that a constraint names. It returns nil
// for one that has no executors, because Storm ignores such a constraint.
func (t *TopologyDetails) findConstrained(c *properties, in scenario.Property, name string) *Component {
	component := t.byName[name]
	if component == nil || component.Executors <= 0 {
		c.findings.Warnf(in.Source, "unknown-name",
			"%s names %q, which has no executors in this topology, so Storm ignores that constraint", in.Name, name)
		return nil
	}
	return component
}

func markIncompatible(a, b *Component) {
	if a == nil || b == nil || slices.Contains(a.Incompatible, b) {
		return
	}
	a.Incompatible = append(a.Incompatible, b)
	if a != b {
		b.Incompatible = append(b.Incompatible, a)
	}
}
