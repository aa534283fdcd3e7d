package cluster

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/internal/resource"
)

// Queue holds the usage of one queue, its descendants included.
type Queue struct {
	// ID counts the run's queues from 0. It is not reused for another path.
	ID     int
	Path   string
	Parent *Queue
	Leaf   bool
	// Usage has one entry for each partition.
	Usage []Usage

	Children []*Queue
	// Containers and Preempted count all so far.
	Containers, Preempted int64
	stranded              bool
}

// Usage is what a queue holds, wants and may have on one partition, as in YARN's ResourceUsage. Schedulers only read it.
type Usage struct {
	// Used includes Reserved, unless Traits.FreeReservations is set.
	Used, Reserved, Pending resource.Vector
	Guaranteed, Max         resource.Vector
	FairShare, SteadyShare  resource.Vector

	usedOverTime, pendingOverTime record.Integral
	// peak covers the run, and recentPeak the series' open bucket. They leave
	// out the current use, and any that was undone within its millisecond.
	peak, recentPeak resource.Vector
	// Touched says that something has been asked for or held here.
	Touched bool
	// fairnessTerm is the queue's part in the fairness index.
	fairnessTerm fairnessTerm
}

// OpenQueue adds a queue under parent, or the root if parent is nil. A path that was open before keeps its old usage.
func (s *State) OpenQueue(parent *Queue, path string, leaf bool) *Queue {
	s.Changed()
	q := s.queues[path]
	if q == nil {
		q = &Queue{ID: len(s.queues), Path: path, Usage: make([]Usage, len(s.Partitions))}
		s.queues[path] = q
	}
	q.Leaf = leaf
	if parent == nil {
		s.Root = q
	} else if q.Parent == nil || q.stranded {
		q.Parent, q.stranded, parent.Children = parent, false, append(parent.Children, q)
	}
	return q
}

// CloseQueue takes a queue and its descendants out of the tree.
func (s *State) CloseQueue(q *Queue) {
	for len(q.Children) > 0 {
		s.CloseQueue(q.Children[0])
	}
	for partition := range q.Usage {
		s.SetQuota(q, partition, &resource.Vector{}, &resource.Vector{})
	}
	s.Changed()
	if q.Parent != nil {
		q.Parent.Children = slices.DeleteFunc(q.Parent.Children, func(child *Queue) bool { return child == q })
		q.Parent = nil
	}
}

// DetachQueue takes a queue out of the tree while it still has apps. What they
// hold goes on counting against its ancestors.
func (s *State) DetachQueue(q *Queue) {
	s.Changed()
	q.stranded = true
	q.Parent.Children = slices.DeleteFunc(q.Parent.Children, func(child *Queue) bool { return child == q })
}

// SetQuota records what a queue is guaranteed and allowed on a partition.
func (s *State) SetQuota(q *Queue, partition int, guaranteed, maximum *resource.Vector) {
	usage := &q.Usage[partition]
	if usage.Guaranteed != *guaranteed || usage.Max != *maximum {
		s.Changed()
		usage.Guaranteed, usage.Max = *guaranteed, *maximum
		if q.Leaf {
			s.updateFairness(usage)
		}
	}
}

// SetShares records a queue's fair share, and its share if every queue were busy.
func (s *State) SetShares(q *Queue, fair, steady *resource.Vector) {
	usage := &q.Usage[0]
	if !usage.FairShare.Equal(fair) || !usage.SteadyShare.Equal(steady) {
		s.Changed()
		usage.FairShare, usage.SteadyShare = *fair, *steady
		if q.Leaf {
			s.updateFairness(usage)
		}
	}
}

func (s *State) updateFairness(usage *Usage) {
	entitled := usage.Guaranteed[resource.Memory]
	if s.Traits.Shares {
		entitled = usage.FairShare[resource.Memory]
	}
	s.totals.fairness.update(usage, entitled, s.NowMs)
}

// Walk visits q and its descendants, depth first.
func (q *Queue) Walk(visit func(*Queue)) {
	visit(q)
	for _, child := range q.Children {
		child.Walk(visit)
	}
}

// QueueAt finds a queue that is or was in the tree.
func (s *State) QueueAt(path string) *Queue { return s.queues[path] }

// Peak is the most that the queue has held.
func (u *Usage) Peak() resource.Vector { return resource.Max(u.peak, u.Used) }

// UsedArea is the resource-milliseconds of one resource that the queue has held up to timeMs.
func (u *Usage) UsedArea(i int, timeMs int64) float64 { return u.usedOverTime.At(&u.Used, i, timeMs) }

func (u *Usage) notePeak(types int) {
	for i, used := range u.Used[:types] {
		u.peak[i], u.recentPeak[i] = max(u.peak[i], used), max(u.recentPeak[i], used)
	}
}

// Delta is a change in usage, in containers of one size.
type Delta struct{ Used, Reserved, Pending, Allocated int64 }

// addUsage applies a change to the usage of an app's leaf and its ancestors.
func (s *State) addUsage(app *App, partition int, size *resource.Vector, by Delta) {
	leaf, nowMs, types := app.Queue, s.NowMs, len(s.Spec.Types)
	if s.Traits.FreeReservations {
		by.Used -= by.Reserved
	}
	if s.Watchers.Usage != nil {
		s.Watchers.Usage.UsageChanged(app, partition, size, by)
	}
	for q := leaf; q != nil; q = q.Parent {
		usage := &q.Usage[partition]
		usage.Touched = true
		q.Containers += by.Allocated
		if by.Used != 0 {
			if usage.usedOverTime.SinceMs < nowMs {
				usage.notePeak(types)
			}
			usage.usedOverTime.Accrue(&usage.Used, nowMs, types)
			for i, amount := range size[:types] {
				usage.Used[i] += by.Used * amount
			}
		}
		if by.Pending != 0 {
			usage.pendingOverTime.Accrue(&usage.Pending, nowMs, types)
			for i, amount := range size[:types] {
				usage.Pending[i] += by.Pending * amount
			}
		}
		if by.Reserved != 0 {
			usage.Reserved.AddTimes(size, by.Reserved)
		}
	}
	s.updateFairness(&leaf.Usage[partition])
}
