package storm

import (
	"slices"

	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	constraintsKey = "topology.ras.constraints"
	spreadKey      = "topology.spread.components"
)

// readConstraints takes pairs of components that may not share a worker, or a map
// from each component to its constraints.
func (g *graph) readConstraints(c *config) {
	written := c.get(constraintsKey)
	if _, isList := written.Value.([]any); isList {
		for _, pair := range c.items(written) {
			if names := c.texts(pair); len(names) >= 2 {
				g.keepApart(g.constrained(c, written, names[0]), g.constrained(c, written, names[1]))
			} else {
				c.refuse(pair, "a list of two components")
			}
		}
	} else {
		for _, entry := range c.fields(written) {
			own := g.constrained(c, written, entry.key)
			for _, constraint := range c.fields(entry.Property) {
				g.readConstraint(c, written, own, constraint)
			}
		}
	}
	for _, name := range c.texts(c.get(spreadKey)) {
		if own := g.constrained(c, c.get(spreadKey), name); own != nil && own.maxPerNode == 0 {
			own.maxPerNode = 1
		}
	}
}

func (g *graph) readConstraint(c *config, written scenario.Property, own *component, constraint field) {
	switch constraint.key {
	case "maxNodeCoLocationCnt":
		if limit := c.wholeOf(constraint.Property, 0, 0); own != nil {
			own.maxPerNode = limit
		}
	case "incompatibleComponents":
		if name, single := constraint.Value.(string); single {
			constraint.Value = []any{name}
		}
		for _, name := range c.texts(constraint.Property) {
			g.keepApart(own, g.constrained(c, written, name))
		}
	default:
		c.findings.Errorf(written.Source, "bad-value", "%s is no constraint; they are maxNodeCoLocationCnt and incompatibleComponents", constraint.Name)
	}
}

// constrained finds a component that a constraint names. Storm passes over one that has no executors.
func (g *graph) constrained(c *config, in scenario.Property, name string) *component {
	if found := g.byName[name]; found != nil && found.executors > 0 {
		return found
	}
	c.findings.Warnf(in.Source, "unknown-name", "%s names %q, which has no executors in this topology, so Storm ignores that constraint", in.Name, name)
	return nil
}

func (g *graph) keepApart(a, b *component) {
	if a == nil || b == nil || slices.Contains(a.incompatible, b) {
		return
	}
	if a.incompatible = append(a.incompatible, b); a != b {
		b.incompatible = append(b.incompatible, a)
	}
}
