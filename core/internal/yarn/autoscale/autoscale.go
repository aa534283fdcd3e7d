// Package autoscale grows node groups when containers are pending, and gives back their idle nodes.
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
	// pending counts, by size, the containers that one of its nodes could hold.
	pending []pendingSize
	// coming lists the nodes that have been ordered, the first to join first.
	coming []*cluster.Node
}

type pendingSize struct {
	size  resource.Vector
	count int64
}

// New returns the Autoscaler of the Plan's pools.
func New(state *cluster.State, host Host) *Autoscaler {
	s := &Autoscaler{State: state, host: host}
	for i := range state.Plan.Pools {
		s.pools = append(s.pools, &pool{spec: &state.Plan.Pools[i]})
	}
	return s
}

func (s *Autoscaler) model(p *pool) *workload.Node { return &s.Plan.Nodes[p.spec.Nodes[0]] }

// holds leaves out what the scheduler does not count.
func (s *Autoscaler) holds(room, size *resource.Vector) bool {
	for i := range s.host.Counted() {
		if size[i] > room[i] {
			return false
		}
	}
	return true
}

// PendingChanged follows each change to an ask.
func (s *Autoscaler) PendingChanged(ask *cluster.Ask, count int64) {
	for _, p := range s.pools {
		if node := s.model(p); node.Partition != ask.Partition || !s.holds(&node.Capacity, ask.Size) {
			continue
		}
		i := slices.IndexFunc(p.pending, func(other pendingSize) bool { return other.size == *ask.Size })
		if i < 0 {
			p.pending = append(p.pending, pendingSize{*ask.Size, count})
		} else if p.pending[i].count += count; p.pending[i].count == 0 {
			p.pending = slices.Delete(p.pending, i, i+1)
		}
	}
}

// Tick adds and removes nodes. It reports whether time alone will change a pool.
func (s *Autoscaler) Tick() (waitsOnTime bool) {
	for _, p := range s.pools {
		size := int64(len(p.coming))
		for _, i := range p.spec.Nodes {
			if s.Nodes[i].Present {
				size++
			}
		}
		s.order(p, min(max(s.shortfall(p), p.spec.Min-size), int64(len(p.spec.Nodes))-size))
		for len(p.coming) > 0 && p.coming[0].DueMs <= s.NowMs {
			node := p.coming[0]
			p.coming, node.DueMs = p.coming[1:], cluster.Never
			s.host.Join(node)
		}
		waitsOnTime = len(p.coming) > 0 || s.retireIdle(p, size-p.spec.Min) || waitsOnTime
	}
	return waitsOnTime
}

// shortfall is how many more of a pool's nodes its pending containers need, beyond the
// partition's free room and the nodes that any pool has ordered. It is negative if there are some to spare.
func (s *Autoscaler) shortfall(p *pool) int64 {
	node := s.model(p)
	usage := &s.Root.Usage[node.Partition]
	lack, isComing := resource.Diff(usage.Used, s.Partitions[node.Partition]), false
	if !s.Traits.FreeReservations {
		lack.Sub(&usage.Reserved)
	}
	for _, other := range s.pools {
		if model := s.model(other); model.Partition == node.Partition && len(other.coming) > 0 {
			lack.AddTimes(&model.Capacity, -int64(len(other.coming)))
			isComing = true
		}
	}
	for _, pending := range p.pending {
		lack.AddTimes(&pending.size, pending.count)
	}
	nodes := -int64(len(p.spec.Nodes))
	for i, each := range node.Capacity[:s.host.Counted()] {
		// Division rounds a lack up here, and a surplus down.
		if each > 0 && len(p.pending) > 0 {
			nodes = max(nodes, (lack[i]+min(max(lack[i], 0), 1)*(each-1))/each)
		}
	}
	if nodes <= 0 && !isComing && s.isFragmented(p, nil) {
		return 1
	}
	return nodes
}

// isFragmented reports whether some pending container fits on no node of the partition but one.
func (s *Autoscaler) isFragmented(p *pool, but *cluster.Node) bool {
	return slices.ContainsFunc(p.pending, func(pending pendingSize) bool {
		for node := range s.host.NodesWithRoom(s.model(p).Partition) {
			if node != but && !node.Draining && s.holds(&node.Free, &pending.size) {
				return false
			}
		}
		return true
	})
}

func (s *Autoscaler) order(p *pool, count int64) {
	for _, i := range p.spec.Nodes {
		if node := s.Nodes[i]; count > 0 && !node.Present && node.DueMs == cluster.Never {
			node.DueMs, p.coming = s.NowMs+p.spec.DelayMs, append(p.coming, node)
			count--
		}
	}
}

// retireIdle takes up to that many nodes out, the last first, but none that the pool
// would order again at once. It reports whether another is on its way to the timeout.
func (s *Autoscaler) retireIdle(p *pool, most int64) (waitsOnTime bool) {
	for _, i := range slices.Backward(p.spec.Nodes) {
		switch node := s.Nodes[i]; {
		case most <= 0:
			return false
		case !node.Present || len(node.Containers) > 0 || node.Reservation != nil:
		case node.LastUsedMs+p.spec.IdleMs > s.NowMs:
			waitsOnTime = true
		case s.shortfall(p) < 0 && !s.isFragmented(p, node):
			s.host.Leave(node)
			most--
		}
	}
	return waitsOnTime && most > 0
}
