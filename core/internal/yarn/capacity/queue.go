package capacity

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// queue joins a queue's settings and books to the scheduler's own state for it.
type queue struct {
	rebuff rebuff

	conf     *config.Queue
	books    *cluster.Queue
	parent   *queue
	children []*queue
	// position is the queue's place among its siblings, which breaks ties.
	position int
	// lanes has one entry for each partition.
	lanes []lane
	// slots counts the apps here and below that max-parallel-apps lets run.
	slots yarn.AppCounts[*app]

	// countsKillable is false in a queue that was created for an app, until the next refresh.
	countsKillable bool

	leafApps
	leafUsers
}

// lane is a queue's state on one partition.
type lane struct {
	ranking
	// withheld is what siblings with blocked asks kept from the queue at its last offer.
	withheld resource.Vector

	killable killable

	amUsed, amLimit resource.Vector
	// amBase and amUserShare are what the AM limits were last worked out from.
	amBase      resource.Vector
	amUserShare float32
	userLane
}

func (q *queue) walk(visit func(*queue)) {
	visit(q)
	for _, child := range q.children {
		child.walk(visit)
	}
}

// mirrorTree follows a change to the shape or the settings of the hierarchy.
// The quotas follow in applyQuotas.
func (s *Scheduler) mirrorTree() { s.root = s.mirror(s.tree.Root, nil) }

func (s *Scheduler) mirror(conf *config.Queue, parent *queue) *queue {
	q := s.queues[conf.Path]
	if q == nil {
		q = &queue{parent: parent, lanes: make([]lane, len(conf.Quotas)), leafUsers: newLeafUsers()}
		s.queues[conf.Path] = q
	}
	var parentBooks *cluster.Queue
	if parent != nil {
		parentBooks = parent.books
	}
	q.conf, q.books = conf, s.sim.OpenQueue(parentBooks, conf.Path, conf.Leaf)

	before := q.children
	for _, child := range before {
		child.position = -1
	}
	q.children = make([]*queue, len(conf.Children))
	for i, child := range conf.Children {
		q.children[i] = s.mirror(child, q)
		q.children[i].position = i
	}
	for _, child := range before {
		if child.position < 0 && !s.strand(child) {
			s.sim.CloseQueue(child.books)
			child.walk(func(gone *queue) { delete(s.queues, gone.conf.Path) })
		}
	}
	q.resetRankings()
	slices.SortFunc(q.active, q.compareApps)
	slices.SortFunc(q.asking, q.compareApps)
	s.reweighUsers(q)
	return q
}

// publishQuotas puts q's quotas in its books, and its rank up for review.
func (s *Scheduler) publishQuotas(q *queue) {
	for partition := range q.lanes {
		quota := &q.conf.Quotas[partition]
		s.sim.SetQuota(q.books, partition, &quota.Min, &quota.Max)
		s.markStale(q, partition)
	}
}

// applyQuotas has q and its descendants act on what the hierarchy now gives
// them. Limit is the most of the default partition that q could hold.
func (s *Scheduler) applyQuotas(q *queue, limit resource.Vector) {
	s.publishQuotas(q)
	for _, child := range q.children {
		var spare, childLimit resource.Vector
		s.findSpare(&spare, q, 0, &limit)
		s.findLimit(&childLimit, child, 0, &spare)
		s.applyQuotas(child, childLimit)
	}
	if !q.conf.Leaf {
		return
	}
	s.noteCurrentLimit(q, &limit)
	s.recountUsageRatios(q)
	s.activate(q)
	q.version++
	for _, a := range q.active {
		a.headroomFrom = q
	}
	if len(q.active) > 0 {
		s.sharedUserLimit(q, 0, false)
	}
}
