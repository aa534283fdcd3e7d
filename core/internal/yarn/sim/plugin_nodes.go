package sim

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/policy"
)

// maxShapes bounds the sets of legal nodes that are kept.
const maxShapes = 256

// nodeWatch follows changes to nodes, so that a call costs what changed and not what there is.
type nodeWatch struct {
	// stale lists the nodes that may differ from what the plugin was told.
	stale   []int
	isStale []bool

	// legal is a cache. Each set has seen the start of touched.
	legal   map[shapeKey]*legalSet `checkpoint:"drop"`
	touched []int                  `checkpoint:"drop"`
}

type shapeKey struct {
	size      resource.Vector
	partition int
}

type legalSet struct {
	nodes policy.NodeSet
	seen  int
}

func (p *plugins) touch(node *Node) {
	w := &p.nodes
	// A plugin hears of no node before it or a later one has joined.
	if p.Placement == nil || !node.Present && node.Index >= len(p.cluster.Nodes) {
		return
	}
	for id := len(p.cluster.Nodes); id <= node.Index; id++ {
		p.cluster.Nodes = append(p.cluster.Nodes, policy.Node{ID: id})
		w.isStale[id], w.stale = true, append(w.stale, id)
	}
	if !w.isStale[node.Index] {
		w.isStale[node.Index], w.stale = true, append(w.stale, node.Index)
	}
	if len(w.touched) > 16*len(w.isStale) {
		w.legal, w.touched = nil, w.touched[:0]
	}
	w.touched = append(w.touched, node.Index)
}

// snapshotWithNodes is snapshot for the placement plugin.
func (s *Sim) snapshotWithNodes() *policy.Cluster {
	c, w := s.snapshot(), &s.plugins.nodes
	slices.Sort(w.stale)
	for _, id := range w.stale {
		node, told := s.Nodes[id], &c.Nodes[id]
		w.isStale[id] = false
		if told.Free != nil && told.Containers == len(node.Containers) && isSame(told.Free, &node.Free) && isSame(told.Capacity, &node.Capacity) {
			continue
		}
		told.Name, told.Rack, told.Label = node.Spec.Name, node.Spec.Rack, s.Plan.Partitions[node.Partition].Label
		told.Capacity, told.Free = s.setAmounts(told.Capacity, &node.Capacity), s.setAmounts(told.Free, &node.Free)
		told.Containers, c.Changed = len(node.Containers), append(c.Changed, id)
	}
	w.stale = w.stale[:0]
	return c
}

func isSame(told policy.Resources, v *resource.Vector) bool {
	for i, amount := range told {
		if amount != float64(v[i]) {
			return false
		}
	}
	return true
}

// MayRun reports whether a plugin may start a container of that size on a node
// now. A node that the scheduler keeps for some app is not the plugin's to give.
func (s *Sim) MayRun(size *resource.Vector, node *Node) bool {
	for i := range s.plugins.cluster.Counted {
		if size[i] > node.Free[i] {
			return false
		}
	}
	return node.Present && !node.Draining && node.Reservation == nil && !node.watched
}

// legalNodes are those with room that the ask's constraint allows.
func (s *Sim) legalNodes(ask *Ask, partition int) (legal policy.NodeSet) {
	roomy := s.roomyNodes(ask.Size, partition)
	if ask.Spec.Request == nil {
		return roomy
	}
	for id := range roomy.All() {
		legal.Set(id, s.Forbids(ask, s.Nodes[id]) == nil)
	}
	return legal
}

func (s *Sim) roomyNodes(size *resource.Vector, partition int) policy.NodeSet {
	w, key := &s.plugins.nodes, shapeKey{*size, partition}
	set, known := w.legal[key], len(s.plugins.cluster.Nodes)
	review := func(id int) { set.nodes.Set(id, s.Nodes[id].Partition == partition && s.MayRun(size, s.Nodes[id])) }
	if set == nil {
		if w.legal == nil || len(w.legal) == maxShapes {
			w.legal = map[shapeKey]*legalSet{}
		}
		set = &legalSet{seen: -known}
		w.legal[key] = set
	}
	if len(w.touched)-set.seen >= known {
		for id := range known {
			review(id)
		}
	} else {
		for _, id := range w.touched[set.seen:] {
			review(id)
		}
	}
	set.seen = len(w.touched)
	return set.nodes
}

// SomeLegalNode returns a node of the partition on which a plugin could place the ask, or nil.
func (s *Sim) SomeLegalNode(ask *Ask, partition int) *Node {
	for id := range s.legalNodes(ask, partition).All() {
		return s.Nodes[id]
	}
	return nil
}
