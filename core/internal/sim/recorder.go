package sim

import (
	"fmt"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/tally"
	"github.com/fairground-sim/fairground/core/report"
)

const (
	firstStepMs = 125
	// The recorder keeps up to maxBuckets, and fewer when there are so many queues
	// that it would pass maxSamples, which is 40 MiB.
	maxBuckets = 2048
	minBuckets = 16
	maxSamples = 1 << 20
)

// recorder keeps each queue's use over time in a bounded number of equal buckets.
// When they run out, neighbours are merged and the step doubles.
type recorder struct {
	stepMs  int64
	buckets int
	// tracks holds the closed buckets for each queue, partition and resource.
	tracks [][]sample
}

// sample ends a bucket. The areas run from the start of the run, so that buckets
// merge by dropping one.
type sample struct {
	usedArea, pendingArea float64
	peak, guaranteed, max int64
}

func newRecorder() *recorder { return &recorder{stepMs: firstStepMs} }

func (s *Sim) trackIndex(q *Queue, partition, resourceType int) int {
	return (q.ID*len(s.Partitions)+partition)*len(s.Plan.Types) + resourceType
}

func (b *Book) sample(i int, timeMs int64) sample {
	return sample{
		usedArea: b.usedOverTime.at(&b.Used, i, timeMs), pendingArea: b.pendingOverTime.at(&b.Pending, i, timeMs),
		peak: max(b.recentPeak[i], b.Used[i]), guaranteed: b.Guaranteed[i], max: b.Max[i],
	}
}

// catchUp closes the buckets that end by timeMs. A replay has no recorder.
func (r *recorder) catchUp(s *Sim, timeMs int64) {
	if r != nil && timeMs >= int64(r.buckets+1)*r.stepMs {
		r.closeBuckets(s, timeMs)
	}
}

func (r *recorder) closeBuckets(s *Sim, timeMs int64) {
	for len(r.tracks) < len(s.queues)*len(s.Partitions)*len(s.Plan.Types) {
		r.tracks = append(r.tracks, make([]sample, r.buckets))
	}
	limit := min(max(maxSamples/len(r.tracks), minBuckets), maxBuckets)
	for timeMs >= int64(r.buckets+1)*r.stepMs {
		r.buckets++
		for _, q := range s.queues {
			for partition := range q.Books {
				book := &q.Books[partition]
				for i := range s.Plan.Types {
					track := &r.tracks[s.trackIndex(q, partition, i)]
					*track = append(*track, book.sample(i, int64(r.buckets)*r.stepMs))
				}
				book.recentPeak = resource.Vector{}
			}
		}
		if r.buckets%2 == 0 && timeMs/r.stepMs >= int64(limit) {
			for i, track := range r.tracks {
				r.tracks[i] = merge(track[:0], track, 2)
			}
			r.buckets, r.stepMs = r.buckets/2, 2*r.stepMs
		}
	}
}

// merge appends one sample for each group of that many.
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

// Series returns the recorded use of the named queues, or of all, in at most
// that many buckets if it is positive.
func (s *Sim) Series(paths []string, label, resourceName string, buckets int) (*report.Series, error) {
	partition, resourceType := s.Plan.Partition(label), s.Plan.Types.Index(resourceName)
	if partition < 0 {
		return nil, fmt.Errorf("the cluster has no label %q", label)
	}
	if resourceType < 0 {
		return nil, fmt.Errorf("the cluster has no resource %q", resourceName)
	}
	if len(paths) == 0 {
		s.Root.walk(func(q *Queue) { paths = append(paths, q.Path) })
	}
	r, endMs := s.recorder, s.TimeMs()
	r.closeBuckets(s, endMs)
	isOpen := endMs > int64(r.buckets)*r.stepMs
	group := 1
	if count := int((endMs + r.stepMs - 1) / r.stepMs); buckets > 0 {
		group = max(1, (count+buckets-1)/buckets)
	}
	series := &report.Series{StepMs: int64(group) * r.stepMs, Label: label, Resource: s.Plan.Types[resourceType].Name}
	for _, path := range paths {
		q := s.queues[path]
		if q == nil {
			return nil, fmt.Errorf("there is no queue %q", path)
		}
		samples := r.tracks[s.trackIndex(q, partition, resourceType)]
		if isOpen {
			samples = append(samples[:r.buckets:r.buckets], q.Books[partition].sample(resourceType, endMs))
		}
		series.Queues = append(series.Queues, queueSeries(path, merge(nil, samples, group), series.StepMs, endMs))
	}
	return series, nil
}

func queueSeries(path string, samples []sample, stepMs, endMs int64) report.QueueSeries {
	n := len(samples)
	q := report.QueueSeries{
		Path: path, Used: make([]float64, n), Pending: make([]float64, n),
		Peak: make([]int64, n), Guaranteed: make([]int64, n), Max: make([]int64, n),
	}
	var last sample
	for i, next := range samples {
		spanMs := float64(min(stepMs, endMs-int64(i)*stepMs))
		q.Used[i], q.Pending[i] = tally.Rounded((next.usedArea-last.usedArea)/spanMs, 100), tally.Rounded((next.pendingArea-last.pendingArea)/spanMs, 100)
		q.Peak[i], q.Guaranteed[i], q.Max[i] = next.peak, next.guaranteed, next.max
		last = next
	}
	return q
}
