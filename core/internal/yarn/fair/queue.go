package fair

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
)

// queue is a parent or a leaf.
type queue struct {
	path   string
	parent *queue
	// children are in order of creation.
	children []*queue
	isLeaf   bool
	// A dynamic queue is one that the file does not declare. It goes when it is empty.
	dynamic bool
	// books is nil until the queue is published.
	books *cluster.Queue

	conf *config.Queue `checkpoint:"share"`
	// policy is the conf's, unless the tree could not take that.
	policy config.Policy
	// cap is the conf's maximum or the parent's for its children, and max what it comes to.
	cap *config.Amount `checkpoint:"share"`
	max resource.Vector
	tolerance

	slots yarn.AppCounts[*app]
	// used leaves out reservations. The other three are as of the last update.
	used, demand, share, steady resource.Vector
	// stale says that the next update must visit the queue, and redivide that it must
	// divide its share anew.
	stale, redivide bool

	rank rank
	// contenders are the children under which some app is listed. They are in
	// the policy's order unless shuffled is set.
	contenders []*queue
	shuffled   bool
	// tangled counts the children whose rank holds a NaN.
	tangled int
	outlook

	leaf
}

// leaf is what only a leaf has.
type leaf struct {
	// runnable lists the apps that have a slot, in the order in which they got it.
	runnable []*app
	// Of those that are listed, starting has the ones that wait for their AM and asking the
	// rest, each in the policy's order. No AM in starting is under smallestAM.
	starting, asking []*app
	smallestAM       resource.Vector
	amUsed           resource.Vector
	// wanted sums the demands of all the apps.
	wanted     resource.Vector
	atMinShare *clock
	// hasDealt is set while a listed app may hold a part of what the leaf lacks of its minimum.
	hasDealt bool
}

// tolerance is a queue's preemption settings, with what it inherits filled in.
type tolerance struct {
	minShareTimeoutMs, fairShareTimeoutMs int64
	fairShareThreshold                    float32
	protected                             bool
}

// These five implement yarn.AppCountQueue.

func (q *queue) AppCounts() *yarn.AppCounts[*app] { return &q.slots }
func (q *queue) Path() string                     { return q.path }
func (q *queue) IsLeaf() bool                     { return q.isLeaf }
func (q *queue) Parent() *queue                   { return q.parent }
func (q *queue) Children() []*queue               { return q.children }

// walk visits q and then its descendants.
func (q *queue) walk(visit func(*queue)) {
	visit(q)
	for _, child := range q.children {
		child.walk(visit)
	}
}

func (q *queue) isEmpty() bool {
	return len(q.runnable)+len(q.slots.NonRunnable) == 0 && !slices.ContainsFunc(q.children, func(child *queue) bool { return !child.isEmpty() })
}

func (q *queue) isAsking() bool { return len(q.starting)+len(q.asking)+len(q.contenders) > 0 }

func (q *queue) markStale() {
	for ; q != nil && !q.stale; q = q.parent {
		q.stale = true
	}
}

func (q *queue) markForDivision() {
	q.redivide = true
	q.markStale()
}

// configure gives a queue its settings from the file in force. Its parent must have its own.
func (s *Scheduler) configure(q *queue) {
	conf := s.file.Queue(q.path)
	q.conf, q.cap, q.slots.Limit = conf, &conf.Max, conf.MaxRunningApps
	q.tolerance = tolerance{conf.MinShareTimeoutMs, conf.FairShareTimeoutMs, conf.FairShareThreshold, conf.Protected}
	if parent := q.parent; parent != nil {
		if q.minShareTimeoutMs == config.Inherit {
			q.minShareTimeoutMs = parent.minShareTimeoutMs
		}
		if q.fairShareTimeoutMs == config.Inherit {
			q.fairShareTimeoutMs = parent.fairShareTimeoutMs
		}
		if q.fairShareThreshold == config.Inherit {
			q.fairShareThreshold = parent.fairShareThreshold
		}
		q.protected = q.protected || parent.protected
	}
	s.sizeMax(q)
}

// capAsChild puts an undeclared queue under its parent's maxChildResources.
func (s *Scheduler) capAsChild(q *queue) {
	if q.parent != nil && !q.conf.Declared && q.parent.conf.MaxChild != nil {
		q.cap = q.parent.conf.MaxChild
		s.sizeMax(q)
	}
}

// sizeMax raises a maximum that is below the minimum.
func (s *Scheduler) sizeMax(q *queue) {
	q.max = resource.Max(q.cap.On(&s.sim.Total), q.conf.Min)
}

// publish brings the Sim's view of a queue up to date.
func (s *Scheduler) publish(q *queue) {
	s.openBooks(q)
	s.sim.SetQuota(q.books, 0, &q.conf.Min, new(resource.Min(q.max, s.sim.Total)))
	s.sim.SetShares(q.books, &q.share, &q.steady)
}

func (s *Scheduler) openBooks(q *queue) *cluster.Queue {
	if q == nil {
		return nil
	}
	if q.books == nil {
		q.books = s.sim.OpenQueue(s.openBooks(q.parent), q.path, q.isLeaf)
	}
	return q.books
}

// remove deletes a value from a list, if it is there.
func remove[T comparable](list []T, value T) []T {
	if i := slices.Index(list, value); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}
