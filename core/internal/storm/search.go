package storm

import (
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
)

// search is one attempt to place a topology's waiting executors. It starts workers
// on the nodes themselves, and its caller stops them again if it fails.
type search struct {
	run      *Run
	topology *topology
	ranking  *ranking

	// order lists the executors, and choices where those before index went.
	order   []executorID
	choices []choice
	index   int
	// The ackers run from firstAcker to the end. Of these, the first bound have
	// been placed ahead of their turn, each beside an executor.
	firstAcker, bound int
	// openings parallels Run.nodes. It is filled in for the nodes visited.
	openings [][]opening
	visited  []*node
	scratch  []executorID

	states, backtracks int
	// began is the run's effort before the first state.
	began int
	// deepest is the dead end that came latest in the order.
	deepest *deadEnd
	// broken is set where Storm's search would throw.
	broken bool
}

// opening is a slot that was free when the search began. Older workers never grow.
type opening struct {
	port   int
	worker *worker
	ackers int
}

type choice struct {
	node    *node
	opening *opening
	// tried counts the slots that the executor has looked at since the search came to it.
	tried         int
	broughtAckers bool
}

func (r *Run) newSearch(t *topology) *search {
	s := &search{run: r, topology: t, ranking: r.newRanking(t), openings: make([][]opening, len(r.nodes))}
	s.order, s.firstAcker = t.lineUp(t.placements(t.workers))
	s.choices = make([]choice, len(s.order))
	r.spend(len(t.executors) * costPerRank)
	s.began = r.effort
	return s
}

func (s *search) openingsOf(n *node) []opening {
	if s.openings[n.index] == nil {
		ports := n.slotOrder(func(port int) bool {
			return slices.ContainsFunc(n.workers, func(w *worker) bool { return w.port == port })
		})
		s.openings[n.index], s.visited = make([]opening, len(ports)), append(s.visited, n)
		for i, port := range ports {
			s.openings[n.index][i].port = port
		}
		s.run.spend(len(n.ports) * costPerRank)
	}
	return s.openings[n.index]
}

func (s *search) overLimit() bool { return s.states > s.topology.maxStates || s.outOfTime() }

// maxEffort stands in for Storm's time limit on a search, which it would have reached long before.
const maxEffort = 500_000_000

func (s *search) outOfTime() bool { return s.run.effort-s.began > maxEffort }

// atLast is Storm's test of success, also after a dead end. So a search that finds
// no room for a lone executor, or for a round robin's last, succeeds without it.
func (s *search) atLast() bool { return s.index == len(s.order)-1 }

func (s *search) isBound(index int) bool {
	return index >= s.firstAcker && index < s.firstAcker+s.bound
}

// startsOver is when Storm goes back to the best node. It means to do so at each new
// component, but has the test inverted, and does so when the component repeats.
func (s *search) startsOver() bool {
	return s.index == 0 || s.topology.componentOf(s.order[s.index]) == s.topology.componentOf(s.order[s.index-1])
}

// depthFirst gives each executor the first slot that fits, and takes back the one before at a dead end.
func (s *search) depthFirst() (succeeded bool) {
	for ranked := false; !s.overLimit() && !s.broken; {
		if !s.isBound(s.index) {
			if !ranked || s.topology.strategy.reranks && s.startsOver() {
				s.ranking.renew(&s.topology.componentOf(s.order[s.index]).load)
			}
			if ranked = s.placeOnBest(); !ranked {
				if s.noteDeadEnd(s.ranking.root.nodes); s.index == 0 {
					return s.atLast()
				}
				s.backtrack()
				continue
			}
		}
		if s.atLast() {
			return true
		}
		s.index++
	}
	return false
}

// placeOnBest passes over as many slots as the executor has tried before, although
// the nodes have been ranked again and they may now be other slots.
func (s *search) placeOnBest() bool {
	skip := s.choices[s.index].tried
	for n := range s.ranking.all {
		if s.placeOn(n, &skip) {
			return true
		}
	}
	return false
}

func (s *search) placeOn(n *node, skip *int) bool {
	id, chosen := s.order[s.index], &s.choices[s.index]
	if s.run.spend(1); s.couldHold(n, s.topology.componentOf(id)).lack != nothing {
		return false
	}
	openings := s.openingsOf(n)
	skipped := min(*skip, len(openings))
	*skip -= skipped
	for i := skipped; i < len(openings); i++ {
		s.run.spend(1)
		if chosen.tried++; s.fit(n, openings[i].worker, id).lack == nothing {
			s.states++
			s.put(n, &openings[i], id)
			chosen.node, chosen.opening, chosen.broughtAckers = n, &openings[i], s.bindAckers(n, &openings[i])
			return true
		}
	}
	return false
}

// roundRobin moves a cursor along the nodes that no other topology uses. It never
// backtracks, and goes round again only between executors.
func (s *search) roundRobin() (succeeded bool) {
	var ring []*node
	s.ranking.renew(nil)
	for n := range s.ranking.all {
		if len(ring) < s.topology.maxNodes && !slices.ContainsFunc(n.workers, func(w *worker) bool { return w.topology != s.topology }) {
			ring = append(ring, n)
		}
	}
	for cursor := 0; !s.overLimit(); s.index++ {
		if !s.isBound(s.index) {
			if s.startsOver() || cursor == len(ring) {
				cursor = 0
			}
			ahead := ring[cursor:]
			passed := slices.IndexFunc(ahead, func(n *node) bool { return s.placeOn(n, new(int)) })
			if passed < 0 {
				s.noteDeadEnd(ahead)
				s.deepest.noteRing(s, ring)
				return s.atLast()
			}
			cursor += passed + 1
		}
		if s.atLast() {
			return true
		}
	}
	return false
}

// bindAckers gives a worker its ackers as soon as it has another executor.
func (s *search) bindAckers(n *node, o *opening) bool {
	t, waiting := s.topology, len(s.order)-s.firstAcker-s.bound
	if t.oneExecutor || t.oneComponent || s.index >= s.firstAcker || o.ackers > 0 {
		return false
	}
	beside := java.Int(math.Floor((t.maxHeap - t.componentOf(s.order[s.index]).load.onHeap) / t.acker.load.onHeap))
	for range min(beside, waiting, t.ackersPerWorker) {
		id := s.order[s.firstAcker+s.bound]
		if s.couldHold(n, t.acker).lack != nothing || s.fit(n, o.worker, id).lack != nothing {
			break
		}
		s.put(n, o, id)
		s.bound++
		o.ackers++
	}
	return o.ackers > 0
}

func (s *search) put(n *node, o *opening, id executorID) {
	if o.worker == nil {
		o.worker = &worker{topology: s.topology, node: n, port: o.port}
		n.workers = append(n.workers, o.worker)
	}
	o.worker.executors = s.joined(o.worker.executors, id)
	s.changed(o, 1)
}

// changed follows a change to a worker's executors. Storm does not look at the memory
// shared across the node when a worker ends, so that stays charged for now.
func (s *search) changed(o *opening, by int) {
	w, n := o.worker, o.worker.node
	if len(w.executors) == 0 {
		o.worker = nil
		n.drop(w)
	} else {
		s.run.weigh(w)
		n.recharge(s.topology)
	}
	s.run.recount(n)
	s.ranking.moved(n, by)
	s.run.spend(costPerWorker + len(w.executors))
}

// backtrack takes back the executor before this one, with the ackers that it brought.
func (s *search) backtrack() {
	s.choices[s.index].tried = 0
	for s.index--; s.isBound(s.index); {
		s.index--
	}
	s.backtracks++
	chosen := &s.choices[s.index]
	o, at := chosen.opening, -1
	if o.worker != nil {
		at = slices.Index(o.worker.executors, s.order[s.index])
	}
	if s.broken = at < 0; s.broken {
		return
	}
	o.worker.executors = slices.Delete(o.worker.executors, at, at+1)
	if s.changed(o, -1); chosen.broughtAckers {
		// Storm ends the whole worker. That loses any executor that was there before the ackers.
		held := len(o.worker.executors)
		s.bound, o.ackers, o.worker.executors = s.bound-o.ackers, 0, nil
		s.changed(o, -held)
	}
}

// finish returns the workers that the search has started.
func (s *search) finish() (started []*worker) {
	for _, n := range s.visited {
		for _, o := range s.openings[n.index] {
			if o.worker != nil {
				started = append(started, o.worker)
			}
		}
		n.recharge(s.topology)
		s.run.recount(n)
	}
	return started
}
