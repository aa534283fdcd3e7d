package fair

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// nodeState follows the nodes in YARN's order, which picks among equal victims.
type nodeState struct {
	// nodes are in order of arrival, and so are each rack's. One that is resized arrives anew.
	nodes []*cluster.Node
	racks map[string][]*cluster.Node
	// sizes parallels the Sim's nodes, and is nil for one that is not in nodes.
	sizes []*resource.Vector
	most  int
	// hashed is nil until it is needed.
	hashed []*cluster.Node
}

// Resized implements sim.Scheduler. A node's coming or going sets off an update; its draining does not.
func (s *Scheduler) Resized() {
	before := len(s.cluster.nodes)
	shrunk := s.cluster.follow(s.sim.Nodes)
	s.root.walk(s.sizeMax)
	s.root.steady = s.sim.Total
	s.divideSteady(s.root)
	s.reassess()
	if len(s.cluster.nodes) != before && s.options.updateIntervalMs > 0 {
		s.update()
	}
	if shrunk != nil {
		s.evict(shrunk)
	}
}

// evict follows a draining node's beat. YARN fills such a node like any other, then
// cuts it down, and kills the newest tasks, and then AMs, until its memory suffices.
func (s *Scheduler) evict(node *cluster.Node) {
	tasks, ams := tasksAndAMs(node)
	for _, containers := range [][]*cluster.Container{tasks, ams} {
		slices.SortStableFunc(containers, func(a, b *cluster.Container) int { return cmp.Compare(b.StartMs, a.StartMs) })
		for _, c := range containers {
			if node.Free[resource.Memory] >= 0 {
				return
			} else if c.StartMs == s.sim.Now() && !c.Ask.IsAM() {
				s.sim.Recall(c)
			} else {
				s.sim.Preempt(c)
			}
		}
	}
}

// tasksAndAMs parts a node's containers, each in the order of YARN's table.
func tasksAndAMs(node *cluster.Node) (tasks, ams []*cluster.Container) {
	for _, c := range node.HashedContainers() {
		if c.Ask.IsAM() {
			ams = append(ams, c)
		} else {
			tasks = append(tasks, c)
		}
	}
	return tasks, ams
}

// follow returns the node that has changed its size, if one has.
func (c *nodeState) follow(all []*cluster.Node) (shrunk *cluster.Node) {
	if c.sizes == nil {
		c.sizes, c.racks = make([]*resource.Vector, len(all)), map[string][]*cluster.Node{}
	}
	for i, node := range all {
		rack := node.Spec.Rack
		if size := c.sizes[i]; size != nil && (!node.Present || *size != node.Capacity) {
			c.sizes[i], c.nodes, c.racks[rack] = nil, remove(c.nodes, node), remove(c.racks[rack], node)
			if node.Present {
				shrunk = node
			}
		}
		if node.Present && c.sizes[i] == nil {
			c.sizes[i], c.nodes, c.racks[rack] = new(node.Capacity), append(c.nodes, node), append(c.racks[rack], node)
		}
	}
	c.most, c.hashed = max(c.most, len(c.nodes)), nil
	return shrunk
}

// inHashOrder lists the nodes as YARN's table of them does.
func (c *nodeState) inHashOrder() []*cluster.Node {
	if c.hashed == nil {
		c.hashed = slices.Clone(c.nodes)
		java.SortByHash(c.hashed, c.most, (*cluster.Node).Hash)
	}
	return c.hashed
}
