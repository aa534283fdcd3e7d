package fair

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/sim"
)

// cluster follows the nodes in YARN's order, which picks among equal victims.
type cluster struct {
	// nodes are in order of arrival, and so are each rack's. One that is resized arrives anew.
	nodes []*sim.Node
	racks map[string][]*sim.Node
	// sizes parallels the Sim's nodes, and is nil for one that is not in nodes.
	sizes []*resource.Vector
	most  int
	// hashed is nil until it is needed.
	hashed []*sim.Node
}

// Resized implements sim.Scheduler. A node's coming or going sets off an update; its draining does not.
func (s *Scheduler) Resized() {
	before := len(s.cluster.nodes)
	s.cluster.follow(s.sim.Nodes)
	s.root.walk(s.sizeMax)
	s.root.steady = s.sim.Cluster
	s.divideSteady(s.root)
	s.reassess()
	if len(s.cluster.nodes) != before && s.options.updateIntervalMs > 0 {
		s.update()
	}
}

func (c *cluster) follow(all []*sim.Node) {
	if c.sizes == nil {
		c.sizes, c.racks = make([]*resource.Vector, len(all)), map[string][]*sim.Node{}
	}
	for i, node := range all {
		rack := node.Spec.Rack
		if size := c.sizes[i]; size != nil && (!node.Present || *size != node.Capacity) {
			c.sizes[i], c.nodes, c.racks[rack] = nil, remove(c.nodes, node), remove(c.racks[rack], node)
		}
		if node.Present && c.sizes[i] == nil {
			c.sizes[i], c.nodes, c.racks[rack] = new(node.Capacity), append(c.nodes, node), append(c.racks[rack], node)
		}
	}
	c.most, c.hashed = max(c.most, len(c.nodes)), nil
}

// inHashOrder lists the nodes as YARN's table of them does.
func (c *cluster) inHashOrder() []*sim.Node {
	if c.hashed == nil {
		c.hashed = slices.Clone(c.nodes)
		java.SortByHash(c.hashed, c.most, (*sim.Node).Hash)
	}
	return c.hashed
}
