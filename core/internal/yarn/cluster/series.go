package cluster

import (
	"fmt"
	"maps"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/report"
)

const (
	firstStepMs = 125
	// The recorder keeps up to maxBuckets, and fewer when there are so many queues
	// that it would pass maxSamples, which is 40 MiB.
	maxBuckets = 2048
	minBuckets = 16
	maxSamples = 5 << 17
)

// recorder keeps each queue's use over time in a bounded number of equal buckets.
// When they run out, neighbours are merged and the step doubles.
type recorder struct {
	startMs, stepMs int64
	// edges counts the samples of each track: one at startMs, and one for each closed bucket.
	edges int
	// tracks has a list of samples for each queue, partition and resource.
	tracks [][]sample
}

// sample holds the figures at the end of a bucket. The areas and the count of preemptions are totals since the start
// of the run, so two buckets merge by dropping the first one's sample.
type sample struct {
	usedArea, pendingArea  float64
	peak, guaranteed, max  int64
	fairShare, steadyShare int64
	preempted              int64
}

func newRecorder() *recorder { return &recorder{stepMs: firstStepMs} }

// RecordFrom makes a replay record series from startMs on. The replay must not have passed that time.
func (s *State) RecordFrom(startMs int64) {
	s.recorder = &recorder{startMs: startMs, stepMs: firstStepMs}
}

func (r *recorder) nextEdgeMs() int64 { return r.startMs + int64(r.edges)*r.stepMs }

func (s *State) trackIndex(q *Queue, partition, resourceType int) int {
	return (q.ID*len(s.Partitions)+partition)*len(s.Spec.Types) + resourceType
}

func (q *Queue) sample(partition, i int, timeMs int64) sample {
	usage := &q.Usage[partition]
	return sample{
		usedArea: usage.usedOverTime.At(&usage.Used, i, timeMs), pendingArea: usage.pendingOverTime.At(&usage.Pending, i, timeMs),
		peak: max(usage.recentPeak[i], usage.Used[i]), guaranteed: usage.Guaranteed[i], max: usage.Max[i],
		fairShare: usage.FairShare[i], steadyShare: usage.SteadyShare[i], preempted: q.Preempted,
	}
}

// catchUp closes the buckets that end by timeMs. A replay has no recorder unless it is given one.
func (r *recorder) catchUp(s *State, timeMs int64) {
	if r != nil && timeMs >= r.nextEdgeMs() {
		r.closeBuckets(s, timeMs)
	}
}

func (r *recorder) closeBuckets(s *State, timeMs int64) {
	for len(r.tracks) < len(s.queues)*len(s.Partitions)*len(s.Spec.Types) {
		r.tracks = append(r.tracks, make([]sample, r.edges))
	}
	limit := min(max(maxSamples/max(1, len(r.tracks)), minBuckets), maxBuckets)
	for ; timeMs >= r.nextEdgeMs(); r.edges++ {
		for _, q := range s.queues {
			for partition := range q.Usage {
				for i := range s.Spec.Types {
					track := &r.tracks[s.trackIndex(q, partition, i)]
					*track = append(*track, q.sample(partition, i, r.nextEdgeMs()))
				}
				q.Usage[partition].recentPeak = resource.Vector{}
			}
		}
		if r.edges%2 == 0 && (timeMs-r.startMs)/r.stepMs >= int64(limit) {
			for i, track := range r.tracks {
				r.tracks[i] = merge(track[:1], track[1:], 2)
			}
			r.edges, r.stepMs = r.edges/2, 2*r.stepMs
		}
	}
}

// merge appends one sample to merged for each group of samples of that size.
func merge(merged, samples []sample, group int) []sample {
	for first := 0; first < len(samples); first += group {
		last := min(first+group, len(samples)) - 1
		whole := samples[last]
		for _, part := range samples[first:last] {
			whole.peak = max(whole.peak, part.peak)
		}
		merged = append(merged, whole)
	}
	return merged
}

// Series returns the recorded use of queues, in a run that has come to endMs.
func (s *State) Series(query record.Query, endMs int64) (*report.Series, error) {
	partition, resourceType := s.Spec.Partition(query.Label), s.Spec.Types.Index(query.Resource)
	if partition < 0 {
		return nil, fmt.Errorf("the cluster has no label %q", query.Label)
	}
	if resourceType < 0 {
		return nil, fmt.Errorf("the cluster has no resource %q", query.Resource)
	}
	paths := query.Paths
	if len(paths) == 0 {
		s.Root.Walk(func(q *Queue) { paths = append(paths, q.Path) })
	}
	r := s.recorder
	r.closeBuckets(s, endMs)
	fromMs, toMs := query.Window(endMs)
	first, last := int(max(0, fromMs-r.startMs)/r.stepMs), int((max(0, toMs-r.startMs)+r.stepMs-1)/r.stepMs)
	group := 1
	if query.Buckets > 0 {
		group = max(1, (last-first+query.Buckets-1)/query.Buckets)
	}
	series := &report.Series{
		StartMs: r.startMs + int64(first)*r.stepMs, StepMs: int64(group) * r.stepMs,
		Label: query.Label, Resource: s.Spec.Types[resourceType].Name,
	}
	for _, path := range paths {
		q := s.queues[path]
		if q == nil {
			return nil, fmt.Errorf("there is no queue %q", path)
		}
		edges := r.tracks[s.trackIndex(q, partition, resourceType)]
		if last == r.edges { // the last bucket is open
			edges = append(edges[:r.edges:r.edges], q.sample(partition, resourceType, endMs))
		}
		row := s.queueSeries(edges[first], merge(nil, edges[first+1:last+1], group),
			series, min(endMs, r.startMs+int64(last)*r.stepMs))
		row.Path = path
		series.Queues = append(series.Queues, row)
	}
	return series, nil
}

// Departed lists the queues that have been in the tree, and are no longer.
func (s *State) Departed() []string {
	gone := maps.Clone(s.queues)
	s.Root.Walk(func(q *Queue) { delete(gone, q.Path) })
	return slices.Sorted(maps.Keys(gone))
}

// queueSeries turns the samples that follow last into the series' buckets.
func (s *State) queueSeries(last sample, samples []sample, series *report.Series, endMs int64) report.QueueSeries {
	n := len(samples)
	q := report.QueueSeries{
		Used: make([]float64, n), Pending: make([]float64, n),
		Peak: make([]int64, n), Guaranteed: make([]int64, n), Max: make([]int64, n),
	}
	isPreempted := n > 0 && samples[n-1].preempted > last.preempted
	for i, next := range samples {
		spanMs := float64(min(series.StepMs, endMs-series.StartMs-int64(i)*series.StepMs))
		q.Used[i] = record.Rounded((next.usedArea-last.usedArea)/spanMs, 100)
		q.Pending[i] = record.Rounded((next.pendingArea-last.pendingArea)/spanMs, 100)
		q.Peak[i], q.Guaranteed[i], q.Max[i] = next.peak, next.guaranteed, next.max
		if s.Traits.Shares {
			q.FairShare, q.SteadyFairShare = append(q.FairShare, next.fairShare), append(q.SteadyFairShare, next.steadyShare)
		}
		if isPreempted {
			q.Preempted = append(q.Preempted, next.preempted-last.preempted)
		}
		last = next
	}
	return q
}
