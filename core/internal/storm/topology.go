package storm

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/report"
)

// topology is a submission with what has become of it.
type topology struct {
	*submission `checkpoint:"share"`
	workers     []*worker
	// placed counts the executors in workers. Assigned is what the nodes are charged
	// for them, and waiting what the other executors ask for.
	placed            int
	assigned, waiting room
	verdict           verdict
	// futile names the circumstances of its last turn, if that changed nothing.
	futile record.Digest
	steering

	startMs, finishMs  int64
	evictions          int
	evictedBy, evicted []string
	lastEvictedBy      string
	history            []moment `checkpoint:"drop"`
	evictedAtMs        []int64  `checkpoint:"drop"`
}

func (t *topology) alive() bool { return t.refusal == nil && t.finishMs == Never }

func (t *topology) scheduled() bool { return t.alive() && t.placed == len(t.executors) }

func (t *topology) state() report.AppState {
	switch {
	case t.refusal != nil:
		return report.Rejected
	case !t.alive():
		return report.Killed
	case t.scheduled():
		return report.Running
	}
	return report.Accepted
}

// placements marks the executors that are in the workers.
func (t *topology) placements(workers []*worker) []bool {
	placed := make([]bool, len(t.executors))
	for _, w := range workers {
		for _, id := range w.executors {
			placed[id] = true
		}
	}
	return placed
}

func executorsOf(workers []*worker) (count int) {
	for _, w := range workers {
		count += len(w.executors)
	}
	return count
}

// sharedAcrossNodes sums what the workers' nodes are charged for regions of their own.
func (t *topology) sharedAcrossNodes(workers []*worker) (total float64) {
	if t.nodeRegions == 0 {
		return 0
	}
	regions := map[*node]regionSet{}
	for _, w := range workers {
		total += t.perNode(w.regions &^ regions[w.node])
		regions[w.node] |= w.regions
	}
	return total
}

// assign records the workers that a topology has from now on. The nodes must know already.
func (r *Run) assign(t *topology, workers []*worker) {
	r.change()
	r.version++
	t.workers, t.placed = workers, executorsOf(workers)
	charged, waiting := load{size: size{offHeap: t.sharedAcrossNodes(workers)}}, load{}
	for _, w := range workers {
		charged.add(&w.charged)
	}
	for id, placed := range t.placements(workers) {
		if !placed && t.alive() {
			waiting.add(&t.executors[id].component.load)
		}
	}
	t.assigned, t.waiting = charged.room(), waiting.room()
	if r.sharing() {
		r.memberOf(t.user).used = r.heldBy(t.user)
	}
	t.history = remember(t.history, moment{r.nowMs, t.assigned, t.waiting})
	if t.scheduled() {
		t.startMs = min(t.startMs, r.nowMs)
	}
	r.spend(len(t.executors))
}

func addName(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}
