// Package autoscale adds nodes to a group when containers are pending, and removes the group's idle nodes.
package autoscale

import (
	"iter"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// Host is the run that an Autoscaler acts on.
type Host interface {
	// Join and Leave also tell the scheduler.
	Join(node *cluster.Node)
	Leave(node *cluster.Node)
	NodesWithRoom(partition int) iter.Seq[*cluster.Node]
	// Counted is how many resource types decide whether a container fits.
	Counted() int
}

// Autoscaler resizes all of a run's groups.
type Autoscaler struct {
	*cluster.State
	host  Host
	pools []*pool
}

// pool is a node group that grows on pending work, and gives back idle nodes.
type pool struct {
	spec *workload.Pool `checkpoint:"share"`
	// pending counts, by size, the pending containers that would fit on one of the pool's nodes.
	pending []pendingSize
	// coming lists the nodes that have been ordered, the first to join first.
	coming []*cluster.Node
}

type pendingSize struct {
	size  resource.Vector
	count int64
}

// New returns the Autoscaler of the Spec's pools.
func New(state *cluster.State, host Host) *Autoscaler {
	a := &Autoscaler{State: state, host: host}
	for i := range state.Spec.Pools {
		a.pools = append(a.pools, &pool{spec: &state.Spec.Pools[i]})
	}
	return a
}

func (a *Autoscaler) model(p *pool) *workload.Node { return &a.Spec.Nodes[p.spec.Nodes[0]] }

// fits compares only the resources that the scheduler counts.
func (a *Autoscaler) fits(room, size *resource.Vector) bool {
	for i := range a.host.Counted() {
		if size[i] > room[i] {
			return false
		}
	}
	return true
}

// PendingChanged keeps each pool's count of pending containers in step with the asks.
func (a *Autoscaler) PendingChanged(ask *cluster.Ask, count int64) {
	for _, p := range a.pools {
		node := a.model(p)
		if node.Partition != ask.Partition || !a.fits(&node.Capacity, ask.Size) {
			continue
		}
		i := slices.IndexFunc(p.pending, func(other pendingSize) bool { return other.size == *ask.Size })
		if i < 0 {
			p.pending = append(p.pending, pendingSize{*ask.Size, count})
			continue
		}
		p.pending[i].count += count
		if p.pending[i].count == 0 {
			p.pending = slices.Delete(p.pending, i, i+1)
		}
	}
}

// Tick adds and removes nodes. It reports whether a pool will change later even if nothing else does.
func (a *Autoscaler) Tick() (waitsOnTime bool) {
	for _, p := range a.pools {
		size := int64(len(p.coming))
		for _, i := range p.spec.Nodes {
			if a.Nodes[i].Present {
				size++
			}
		}
		a.order(p, min(max(a.shortfall(p), p.spec.Min-size), int64(len(p.spec.Nodes))-size))
		for len(p.coming) > 0 && p.coming[0].DueMs <= a.NowMs {
			node := p.coming[0]
			p.coming, node.DueMs = p.coming[1:], cluster.Never
			a.host.Join(node)
		}
		waitsOnTime = len(p.coming) > 0 || a.removeIdle(p, size-p.spec.Min) || waitsOnTime
	}
	return waitsOnTime
}

// shortfall is how many more of a pool's nodes its pending containers need, beyond the
// partition's free room and the nodes that any pool has ordered. It is negative if there are some to spare.
func (a *Autoscaler) shortfall(p *pool) int64 {
	node := a.model(p)
	usage := &a.Root.Usage[node.Partition]
	lack, isComing := resource.Diff(usage.Used, a.Partitions[node.Partition]), false
	if !a.Traits.FreeReservations {
		lack.Sub(&usage.Reserved)
	}
	for _, other := range a.pools {
		model := a.model(other)
		if model.Partition == node.Partition && len(other.coming) > 0 {
			lack.AddTimes(&model.Capacity, -int64(len(other.coming)))
			isComing = true
		}
	}
	for _, pending := range p.pending {
		lack.AddTimes(&pending.size, pending.count)
	}
	nodes := -int64(len(p.spec.Nodes))
	for i, each := range node.Capacity[:a.host.Counted()] {
		// Division rounds a lack up here, and a surplus down.
		if each > 0 && len(p.pending) > 0 {
			nodes = max(nodes, (lack[i]+min(max(lack[i], 0), 1)*(each-1))/each)
		}
	}
	if nodes <= 0 && !isComing && a.isFragmented(p, nil) {
		return 1
	}
	return nodes
}

// isFragmented reports whether some pending container fits on no node of the partition. It ignores the node except,
// which may be nil.
func (a *Autoscaler) isFragmented(p *pool, except *cluster.Node) bool {
	return slices.ContainsFunc(p.pending, func(pending pendingSize) bool {
		for node := range a.host.NodesWithRoom(a.model(p).Partition) {
			if node != except && !node.Draining && a.fits(&node.Free, &pending.size) {
				return false
			}
		}
		return true
	})
}

func (a *Autoscaler) order(p *pool, count int64) {
	for _, i := range p.spec.Nodes {
		node := a.Nodes[i]
		if count > 0 && !node.Present && node.DueMs == cluster.Never {
			node.DueMs, p.coming = a.NowMs+p.spec.DelayMs, append(p.coming, node)
			count--
		}
	}
}

// removeIdle removes at most that many idle nodes, the last first. It keeps a node that the pool would order again at
// once. It reports whether another node is idle and has not yet reached the timeout.
func (a *Autoscaler) removeIdle(p *pool, most int64) (waitsOnTime bool) {
	for _, i := range slices.Backward(p.spec.Nodes) {
		node := a.Nodes[i]
		switch {
		case most <= 0:
			return false
		case !node.Present || len(node.Containers) > 0 || node.Reservation != nil:
		case node.LastUsedMs+p.spec.IdleMs > a.NowMs:
			waitsOnTime = true
		case a.shortfall(p) < 0 && !a.isFragmented(p, node):
			a.host.Leave(node)
			most--
		}
	}
	return waitsOnTime && most > 0
}
