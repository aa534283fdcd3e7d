package hooks

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/policy"
)

// maxShapes bounds the sets of legal nodes that are kept.
const maxShapes = 256

// nodeWatch tracks changes to nodes, so that the cost of a call depends on the nodes that changed and not on the
// cluster's size.
type nodeWatch struct {
	// stale lists the nodes that may differ from what the plugin was told.
	stale   []int
	isStale []bool

	// legal caches the nodes with room for each size of container. touched lists the nodes that changed, in order.
	// Each set knows how much of that list it has seen.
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
	// A plugin is told of a node only once it, or a node after it, has joined.
	if h.Placement == nil || !node.Present && node.Index >= len(h.sent.Nodes) {
		return
	}
	for id := len(h.sent.Nodes); id <= node.Index; id++ {
		h.sent.Nodes = append(h.sent.Nodes, policy.Node{ID: id})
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
		node, sent := h.state.Nodes[id], &c.Nodes[id]
		w.isStale[id] = false
		if sent.Free != nil && sent.Containers == len(node.Containers) &&
			isSame(sent.Free, &node.Free) && isSame(sent.Capacity, &node.Capacity) {
			continue
		}
		sent.Name, sent.Rack, sent.Label = node.Spec.Name, node.Spec.Rack, h.state.Spec.Partitions[node.Partition].Label
		sent.Capacity, sent.Free = h.setAmounts(sent.Capacity, &node.Capacity), h.setAmounts(sent.Free, &node.Free)
		sent.Containers, c.Changed = len(node.Containers), append(c.Changed, id)
	}
	w.stale = w.stale[:0]
	return c
}

func isSame(sent policy.Resources, v *resource.Vector) bool {
	for i, amount := range sent {
		if amount != float64(v[i]) {
			return false
		}
	}
	return true
}

// MayRun reports whether a plugin may start a container of that size on a node now. It may not use a node that the
// scheduler keeps for some app.
func (h *Hooks) MayRun(size *resource.Vector, node *cluster.Node) bool {
	for i := range h.sent.Counted {
		if size[i] > node.Free[i] {
			return false
		}
	}
	return node.Present && !node.Draining && node.Reservation == nil && !node.Watched
}

// legalNodes returns the nodes that have room for the ask, and that its placement constraint allows.
func (h *Hooks) legalNodes(ask *cluster.Ask, partition int) (legal policy.NodeSet) {
	withRoom := h.nodesWithRoom(ask.Size, partition)
	if ask.Spec.Request == nil {
		return withRoom
	}
	for id := range withRoom.All() {
		legal.Set(id, h.state.Forbids(ask, h.state.Nodes[id]) == nil)
	}
	return legal
}

func (h *Hooks) nodesWithRoom(size *resource.Vector, partition int) policy.NodeSet {
	w, key := &h.nodes, shapeKey{*size, partition}
	set, known := w.legal[key], len(h.sent.Nodes)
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
