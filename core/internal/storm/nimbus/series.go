package nimbus

import (
	"fmt"
	"math"

	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
	"github.com/fairground-sim/fairground/core/report"
)

const (
	minBucketMs = 125
	maxBuckets  = 2048
	// maxValues limits the buckets of all the topologies together.
	maxValues = 1 << 20
)

// Series returns the use of one resource over time. It has a topology wherever YARN's has a queue.
func (r *Run) Series(query record.Query) (*report.Series, error) {
	if query.Label != "" {
		return nil, fmt.Errorf("the cluster has no label %q", query.Label)
	}
	kind := r.Cluster.Setup.Generics.Kind(query.Resource)
	if kind < 0 {
		return nil, fmt.Errorf("the cluster has no resource %q", query.Resource)
	}
	topologies, err := r.topologiesNamed(query.Paths)
	if err != nil {
		return nil, err
	}
	b := newBuckets(query, len(topologies), r.TimeMs())
	series := &report.Series{StartMs: b.startMs, StepMs: b.stepMs, Resource: query.Resource, Queues: []report.QueueSeries{}}
	capacity := b.resample(r.capacityHistory, kind).Peak
	for _, t := range topologies {
		q := b.resample(t.History, kind)
		q.Path, q.Max, q.Preempted = t.Name, capacity, b.countTimes(t.EvictedAtMs)
		// A topology has no guarantee of its own, so this line shows its request while it is alive.
		q.Guaranteed = make([]int64, b.count)
		for i := range q.Guaranteed {
			endMs := b.startMs + int64(i+1)*b.stepMs
			if t.Rejection == nil && t.SubmitMs < endMs && endMs <= t.FinishMs {
				q.Guaranteed[i] = int64(math.Round(t.Requested()[kind]))
			}
		}
		series.Queues = append(series.Queues, q)
	}
	return series, nil
}

// topologiesNamed returns every submission of each name, or all topologies if there are no names.
func (r *Run) topologiesNamed(names []string) (found []*cluster.Topology, _ error) {
	if len(names) == 0 {
		return r.Cluster.Topologies, nil
	}
	for _, name := range names {
		before := len(found)
		for _, t := range r.Cluster.Topologies {
			if t.Name == name {
				found = append(found, t)
			}
		}
		if len(found) == before {
			return nil, fmt.Errorf("there is no topology %q", name)
		}
	}
	return found, nil
}

// buckets divides a span of time into equal steps. The last one ends at endMs, and may be shorter.
type buckets struct{ startMs, stepMs, endMs, count int64 }

// newBuckets doubles the step until the wanted number of buckets covers the query's window.
func newBuckets(query record.Query, topologies int, runEndMs int64) buckets {
	wanted := min(maxBuckets, max(1, maxValues/max(1, topologies)))
	if query.Buckets > 0 {
		wanted = min(wanted, query.Buckets)
	}
	fromMs, toMs := query.Window(runEndMs)
	b := buckets{stepMs: minBucketMs}
	for {
		b.startMs = fromMs - fromMs%b.stepMs
		if b.startMs+b.stepMs*int64(wanted) >= toMs {
			break
		}
		b.stepMs *= 2
	}
	b.count = (toMs - b.startMs + b.stepMs - 1) / b.stepMs
	b.endMs = min(b.startMs+b.count*b.stepMs, runEndMs)
	return b
}

// resample gives the mean and the peak of a history in each bucket.
func (b buckets) resample(history cluster.History, kind int) report.QueueSeries {
	q := report.QueueSeries{Used: make([]float64, b.count), Pending: make([]float64, b.count), Peak: make([]int64, b.count)}
	for at, sample := range history {
		sinceMs, untilMs := max(sample.AtMs, b.startMs), b.endMs
		if at+1 < len(history) {
			untilMs = min(untilMs, history[at+1].AtMs)
		}
		if sinceMs >= b.endMs {
			break
		}
		for i := (sinceMs - b.startMs) / b.stepMs; b.startMs+i*b.stepMs < untilMs; i++ {
			fromMs := b.startMs + i*b.stepMs
			toMs := min(fromMs+b.stepMs, b.endMs)
			part := float64(min(toMs, untilMs)-max(fromMs, sinceMs)) / float64(toMs-fromMs)
			q.Used[i] += float64(sample.Used[kind] * part)
			q.Pending[i] += float64(sample.Pending[kind] * part)
			q.Peak[i] = max(q.Peak[i], int64(math.Round(sample.Used[kind])))
		}
	}
	for i := range b.count {
		q.Used[i], q.Pending[i] = record.Rounded(q.Used[i], 100), record.Rounded(q.Pending[i], 100)
	}
	return q
}

// countTimes counts the times that fall in each bucket. It returns nil if none does.
func (b buckets) countTimes(timesMs []int64) (counts []int64) {
	for _, atMs := range timesMs {
		if b.count == 0 || atMs < b.startMs || atMs > b.endMs {
			continue
		}
		if counts == nil {
			counts = make([]int64, b.count)
		}
		counts[min((atMs-b.startMs)/b.stepMs, b.count-1)]++
	}
	return counts
}
