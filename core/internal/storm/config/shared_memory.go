package config

import (
	"math/bits"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/storm/resources"
	"github.com/fairground-sim/fairground/core/scenario"
)

// region is a named piece of memory that executors share (SharedMemory). Only one of its amounts is set.
type region struct {
	name string
	// perWorker has no CPU.
	perWorker resources.Size
	perNode   float64
}

// RegionSet has one bit for each of a topology's shared regions.
type RegionSet uint64

const maxRegions = 64

// WithWorkerRegions adds to a worker's size the regions that are charged once for each worker.
func (t *TopologyDetails) WithWorkerRegions(size resources.Size, set RegionSet) resources.Size {
	for ; set != 0; set &= set - 1 {
		size.Add(&t.regions[bits.TrailingZeros64(uint64(set))].perWorker)
	}
	return size
}

// NodeSharedMemory sums the regions that are charged once for each node (Cluster.calculateSharedOffHeapNodeMemory).
func (t *TopologyDetails) NodeSharedMemory(set RegionSet) (total float64) {
	for set &= t.NodeRegions; set != 0; set &= set - 1 {
		total += t.regions[bits.TrailingZeros64(uint64(set))].perNode
	}
	return total
}

// RequestOnEmptyNode is what one executor of a component takes, with all its shared regions.
func (t *TopologyDetails) RequestOnEmptyNode(c *Component) resources.Request {
	request := c.Request
	request.Size = t.WithWorkerRegions(request.Size, c.Regions)
	request.OffHeap += t.NodeSharedMemory(c.Regions)
	return request
}

// addRegion adds a region to the topology, unless another component has named it, and returns its bit.
func (r *reader) addRegion(t *TopologyDetails, shared scenario.SharedMemory, at scenario.Source) RegionSet {
	added := region{name: shared.Name}
	amount := r.checkAmount(shared.Name, float64(shared.Size), at)
	switch shared.Kind {
	case scenario.SharedOnHeap:
		added.perWorker.OnHeap = amount
	case scenario.SharedOffHeapWorker:
		added.perWorker.OffHeap = amount
	case scenario.SharedOffHeapNode:
		added.perNode = amount
	default:
		r.findings.Errorf(at, "bad-value",
			"the kind of %q must be onHeap, offHeapWorker or offHeapNode, not %.80q", shared.Name, shared.Kind)
	}
	i := slices.IndexFunc(t.regions, func(other region) bool { return other.name == added.name })
	if i >= 0 {
		if t.regions[i] != added {
			r.findings.Errorf(at, "bad-value", "the shared region %q has another kind or size elsewhere in this topology", added.name)
		}
		return 1 << i
	}
	if len(t.regions) == maxRegions {
		r.findings.Errorf(at, "limit",
			"with %q the topology has more than %d shared regions, which is the limit", added.name, maxRegions)
		return 0
	}
	bit := RegionSet(1) << len(t.regions)
	t.regions = append(t.regions, added)
	t.SharedTotal.Add(&added.perWorker)
	t.SharedTotal.OffHeap += added.perNode
	if added.perNode > 0 {
		t.NodeRegions |= bit
	}
	return bit
}
