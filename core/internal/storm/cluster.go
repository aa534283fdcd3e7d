package storm

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
)

// node is a supervisor with what runs on it.
type node struct {
	*supervisor `checkpoint:"share"`
	// index is its place in Run.nodes.
	index                int
	present, blacklisted bool
	workers              []*worker
	// charges are the memory that each topology shares across the node.
	charges    []charge
	used, free room
}

type charge struct {
	topology *topology
	memory   float64
}

// worker is one JVM, in one slot.
type worker struct {
	topology *topology
	node     *node
	port     int
	// executors are in the order in which Storm adds them up, unless the Plan is exact.
	executors []executorID
	regions   regionSet
	// own sums the executors. Charged adds the worker's regions, and has the minimum CPU.
	own, charged load
}

func (n *node) usable() bool { return n.present && !n.blacklisted }

// weigh must follow each change to the worker's executors.
func (r *Run) weigh(w *worker) {
	w.own, w.regions = load{}, 0
	for _, id := range w.executors {
		c := w.topology.componentOf(id)
		w.own.add(&c.load)
		w.regions |= c.regions
	}
	w.charged = load{r.chargeFor(w.topology.graph, w.own.size, w.regions), w.own.generic}
}

func (r *Run) chargeFor(g *graph, own size, regions regionSet) size {
	charged := g.withRegions(own, regions)
	if charged.cpu < r.plan.minWorkerCPU {
		charged.cpu = r.plan.minWorkerCPU
	}
	return charged
}

// regionsOf is those that a topology's workers on the node name, if any is charged for the node.
func (n *node) regionsOf(t *topology) (regions regionSet) {
	if t.nodeRegions != 0 {
		for _, w := range n.workers {
			if w.topology == t {
				regions |= w.regions
			}
		}
	}
	return regions
}

// recharge brings a topology's memory across the node up to date.
func (n *node) recharge(t *topology) {
	if t.nodeRegions == 0 {
		return
	}
	n.charges = slices.DeleteFunc(n.charges, func(c charge) bool { return c.topology == t })
	if shared := t.perNode(n.regionsOf(t)); shared > 0 {
		n.charges = append(n.charges, charge{t, shared})
	}
}

// recount must follow each change to the node's workers or charges. It starts from
// nothing, as Storm does, so that no rounding error outlives its worker.
func (r *Run) recount(n *node) {
	if !r.plan.exact {
		java.SortByHash(n.workers, len(n.workers), func(w *worker) int32 { return n.slotHash(w.port) })
		java.SortByHash(n.charges, len(n.charges), func(c charge) int32 { return java.StringHash(c.topology.id) })
	}
	var used load
	for _, w := range n.workers {
		used.add(&w.charged)
	}
	for _, c := range n.charges {
		used.offHeap += c.memory
	}
	n.used, n.free = used.room(), n.capacity
	n.free.take(&n.used)
}

func (n *node) drop(w *worker) {
	n.workers = slices.DeleteFunc(n.workers, func(other *worker) bool { return other == w })
}

// stop takes workers off their nodes, and start puts them back. The caller keeps their topology's list.
func (r *Run) stop(workers []*worker) {
	for _, w := range workers {
		w.node.drop(w)
		w.node.recharge(w.topology)
		r.recount(w.node)
	}
	r.spend(len(workers) * costPerWorker)
}

func (r *Run) start(workers []*worker) {
	for _, w := range workers {
		w.node.workers = append(w.node.workers, w)
		w.node.recharge(w.topology)
		r.recount(w.node)
	}
	r.spend(len(workers) * costPerWorker)
}

// reload gives a topology's executors the order that they have once Nimbus has
// stored its assignment and read it back, which decides how their sums round.
func (r *Run) reload(t *topology) {
	for _, w := range t.workers {
		java.SortByHash(w.executors, t.placed, func(id executorID) int32 { return t.executors[id].pairHash() })
		java.SortByHash(w.executors, t.placed, t.hash)
		r.weigh(w)
		r.recount(w.node)
	}
	r.spend(len(t.workers) * costPerWorker)
}
