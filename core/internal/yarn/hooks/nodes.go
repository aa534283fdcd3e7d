package hooks

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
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

// NodeChanged notes that the placement plugin must be told of a node again.
func (h *Hooks) NodeChanged(node *cluster.Node) {
	w := &h.nodes
	// A plugin hears of no node before it or a later one has joined.
	if h.Placement == nil || !node.Present && node.Index >= len(h.told.Nodes) {
		return
	}
	for id := len(h.told.Nodes); id <= node.Index; id++ {
		h.told.Nodes = append(h.told.Nodes, policy.Node{ID: id})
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
func (h *Hooks) snapshotWithNodes() *policy.Cluster {
	c, w := h.snapshot(), &h.nodes
	slices.Sort(w.stale)
	for _, id := range w.stale {
		node, told := h.state.Nodes[id], &c.Nodes[id]
		w.isStale[id] = false
		if told.Free != nil && told.Containers == len(node.Containers) && isSame(told.Free, &node.Free) && isSame(told.Capacity, &node.Capacity) {
			continue
		}
		told.Name, told.Rack, told.Label = node.Spec.Name, node.Spec.Rack, h.state.Plan.Partitions[node.Partition].Label
		told.Capacity, told.Free = h.setAmounts(told.Capacity, &node.Capacity), h.setAmounts(told.Free, &node.Free)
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
func (h *Hooks) MayRun(size *resource.Vector, node *cluster.Node) bool {
	for i := range h.told.Counted {
		if size[i] > node.Free[i] {
			return false
		}
	}
	return node.Present && !node.Draining && node.Reservation == nil && !node.Watched
}

// legalNodes are those with room that the ask's constraint allows.
func (h *Hooks) legalNodes(ask *cluster.Ask, partition int) (legal policy.NodeSet) {
	roomy := h.roomyNodes(ask.Size, partition)
	if ask.Spec.Request == nil {
		return roomy
	}
	for id := range roomy.All() {
		legal.Set(id, h.state.Forbids(ask, h.state.Nodes[id]) == nil)
	}
	return legal
}

func (h *Hooks) roomyNodes(size *resource.Vector, partition int) policy.NodeSet {
	w, key := &h.nodes, shapeKey{*size, partition}
	set, known := w.legal[key], len(h.told.Nodes)
	review := func(id int) {
		set.nodes.Set(id, h.state.Nodes[id].Partition == partition && h.MayRun(size, h.state.Nodes[id]))
	}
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
func (h *Hooks) SomeLegalNode(ask *cluster.Ask, partition int) *cluster.Node {
	for id := range h.legalNodes(ask, partition).All() {
		return h.state.Nodes[id]
	}
	return nil
}
