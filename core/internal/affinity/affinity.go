// Package affinity holds YARN's placement constraints: rules on how many
// containers with some tag a node, or its rack, may have already.
package affinity

import "math"

// Namespace says whose containers a target counts.
type Namespace int

// The namespaces.
const (
	Self Namespace = iota
	NotSelf
	All
)

// Unbounded is a Max that always holds.
const Unbounded = math.MaxInt32

// Target is one tag to count.
type Target struct {
	Namespace Namespace
	Tag       string
}

// Constraint is either a bound on each of some targets, or a join of Parts.
type Constraint struct {
	// Text is the expression as it was written.
	Text string

	Targets  []Target
	OnRack   bool
	Min, Max int

	Parts []*Constraint
	// Any says that one of the Parts is enough.
	Any bool
}

// Broken returns the smallest part that keeps a container off a node, or nil.
// Count gives the containers there, or in the node's rack, before this one.
func (c *Constraint) Broken(count func(target Target, onRack bool) int) *Constraint {
	for _, target := range c.Targets {
		if n := count(target, c.OnRack); n < c.Min || n > c.Max {
			return c
		}
	}
	for _, part := range c.Parts {
		if broken := part.Broken(count); (broken == nil) == c.Any {
			return broken
		}
	}
	if c.Any {
		return c
	}
	return nil
}
