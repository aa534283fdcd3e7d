package sim

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
)

// Queue holds the books of one queue, its descendants included.
type Queue struct {
	// ID counts the run's queues from 0. It is not reused for another path.
	ID     int
	Path   string
	Parent *Queue
	Leaf   bool
	// Books has one entry for each partition.
	Books []Book

	children              []*Queue
	containers, preempted int64
	stranded              bool
}

// Book is a queue's standing on one partition. Only the Sim changes it.
type Book struct {
	// Used includes Reserved, unless the Traits say otherwise.
	Used, Reserved, Pending resource.Vector
	Guaranteed, Max         resource.Vector
	FairShare, SteadyShare  resource.Vector

	usedOverTime, pendingOverTime integral
	// peak covers the run, and recentPeak the series' open bucket. They leave
	// out the current use, and any that was undone within its millisecond.
	peak, recentPeak resource.Vector
	// Touched says that something has been asked for or held here.
	Touched bool
	// served is the book's term in the fairness index.
	served term
}

// OpenQueue adds a queue under parent, or the root if that is nil. A path that
// was open before goes on with its old books.
func (s *Sim) OpenQueue(parent *Queue, path string, leaf bool) *Queue {
	s.Changed()
	q := s.queues[path]
	if q == nil {
		q = &Queue{ID: len(s.queues), Path: path, Books: make([]Book, len(s.Partitions))}
		s.queues[path] = q
	}
	if q.Leaf = leaf; parent == nil {
		s.Root = q
	} else if q.Parent == nil || q.stranded {
		q.Parent, q.stranded, parent.children = parent, false, append(parent.children, q)
	}
	return q
}

// CloseQueue takes a queue and its descendants out of the tree.
func (s *Sim) CloseQueue(q *Queue) {
	for len(q.children) > 0 {
		s.CloseQueue(q.children[0])
	}
	for partition := range q.Books {
		s.SetQuota(q, partition, &resource.Vector{}, &resource.Vector{})
	}
	s.Changed()
	if q.Parent != nil {
		q.Parent.children = slices.DeleteFunc(q.Parent.children, func(child *Queue) bool { return child == q })
		q.Parent = nil
	}
}

// StrandQueue takes a queue out of the tree while it still has apps. What they
// hold goes on counting against its ancestors.
func (s *Sim) StrandQueue(q *Queue) {
	s.Changed()
	q.stranded = true
	q.Parent.children = slices.DeleteFunc(q.Parent.children, func(child *Queue) bool { return child == q })
}

// SetQuota records what a queue is guaranteed and allowed on a partition.
func (s *Sim) SetQuota(q *Queue, partition int, guaranteed, maximum *resource.Vector) {
	if book := &q.Books[partition]; book.Guaranteed != *guaranteed || book.Max != *maximum {
		s.Changed()
		book.Guaranteed, book.Max = *guaranteed, *maximum
		if q.Leaf {
			s.updateFairness(book)
		}
	}
}

// SetShares records a queue's fair share, and its share if every queue were busy.
func (s *Sim) SetShares(q *Queue, fair, steady *resource.Vector) {
	if book := &q.Books[0]; !book.FairShare.Equal(fair) || !book.SteadyShare.Equal(steady) {
		s.Changed()
		book.FairShare, book.SteadyShare = *fair, *steady
		if q.Leaf {
			s.updateFairness(book)
		}
	}
}

func (s *Sim) updateFairness(book *Book) {
	entitled := book.Guaranteed[resource.Memory]
	if s.Traits.Shares {
		entitled = book.FairShare[resource.Memory]
	}
	s.totals.fairness.update(book, entitled, s.now.timeMs)
}

// walk visits q and its descendants, depth first.
func (q *Queue) walk(visit func(*Queue)) {
	visit(q)
	for _, child := range q.children {
		child.walk(visit)
	}
}

func (b *Book) notePeak(types int) {
	for i, used := range b.Used[:types] {
		b.peak[i], b.recentPeak[i] = max(b.peak[i], used), max(b.recentPeak[i], used)
	}
}

// entry is a change to the books, in containers of one size.
type entry struct{ used, reserved, pending, allocated int64 }

// post enters a change in the books of an app's leaf and its ancestors.
func (s *Sim) post(app *App, partition int, size *resource.Vector, e entry) {
	leaf, nowMs, types := app.Queue, s.now.timeMs, len(s.Plan.Types)
	if s.Traits.FreeReservations {
		e.used -= e.reserved
	}
	if s.plugins != nil {
		s.postToPlugins(app, partition, size, e)
	}
	for q := leaf; q != nil; q = q.Parent {
		book := &q.Books[partition]
		book.Touched = true
		q.containers += e.allocated
		if e.used != 0 {
			if book.usedOverTime.sinceMs < nowMs {
				book.notePeak(types)
			}
			book.usedOverTime.accrue(&book.Used, nowMs, types)
			for i, amount := range size[:types] {
				book.Used[i] += e.used * amount
			}
		}
		if e.pending != 0 {
			book.pendingOverTime.accrue(&book.Pending, nowMs, types)
			for i, amount := range size[:types] {
				book.Pending[i] += e.pending * amount
			}
		}
		if e.reserved != 0 {
			book.Reserved.AddTimes(size, e.reserved)
		}
	}
	s.updateFairness(&leaf.Books[partition])
}
