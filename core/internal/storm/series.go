package storm

import (
	"fmt"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/tally"
	"github.com/fairground-sim/fairground/core/report"
)

// moment is a topology's or the cluster's figures from some time on.
type moment struct {
	atMs          int64
	used, waiting room
}

// remember keeps the last figures of each millisecond, and only those that differ.
func remember(history []moment, m moment) []moment {
	if last := len(history) - 1; last >= 0 && history[last].atMs == m.atMs {
		history = history[:last]
	}
	if last := len(history) - 1; last >= 0 && history[last].used == m.used && history[last].waiting == m.waiting {
		return history
	}
	return append(history, m)
}

// Series returns the use of the named topologies, or of all, in at most that many
// buckets if it is positive. A topology stands where YARN has a queue.
func (r *Run) Series(names []string, label, resource string, buckets int) (*report.Series, error) {
	const firstStepMs, maxBuckets, maxSamples = 125, 2048, 1 << 20
	kind := slices.Index(slices.Concat([]string{memory: "memory", cpu: "cpu"}, r.plan.generics), resource)
	if label != "" {
		return nil, fmt.Errorf("the cluster has no label %q", label)
	} else if kind < 0 {
		return nil, fmt.Errorf("the cluster has no resource %q", resource)
	}
	chosen := r.topologies
	if len(names) > 0 {
		chosen = nil
	}
	for _, name := range names {
		before := len(chosen)
		if chosen = append(chosen, slices.DeleteFunc(slices.Clone(r.topologies), func(t *topology) bool { return t.name != name })...); len(chosen) == before {
			return nil, fmt.Errorf("there is no topology %q", name)
		}
	}
	if most := min(maxBuckets, max(1, maxSamples/max(1, len(chosen)))); buckets <= 0 || buckets > most {
		buckets = most
	}
	series, endMs := &report.Series{StepMs: firstStepMs, Resource: resource, Queues: []report.QueueSeries{}}, r.TimeMs()
	for series.StepMs*int64(buckets) < endMs {
		series.StepMs *= 2
	}
	capacity := track(r.capacities, kind, series.StepMs, endMs).Peak
	for _, t := range chosen {
		q := track(t.history, kind, series.StepMs, endMs)
		q.Path, q.Max, q.Guaranteed = t.name, capacity, make([]int64, len(capacity))
		for i := range q.Guaranteed {
			if bucketEndMs := int64(i+1) * series.StepMs; t.refusal == nil && t.atMs < bucketEndMs && bucketEndMs <= t.finishMs {
				q.Guaranteed[i] = int64(math.Round(t.requested()[kind]))
			}
		}
		series.Queues = append(series.Queues, q)
	}
	return series, nil
}

// track spreads a history over buckets.
func track(history []moment, kind int, stepMs, endMs int64) report.QueueSeries {
	n := (endMs + stepMs - 1) / stepMs
	q := report.QueueSeries{Used: make([]float64, n), Pending: make([]float64, n), Peak: make([]int64, n)}
	for i, m := range history {
		untilMs := endMs
		if i+1 < len(history) {
			untilMs = history[i+1].atMs
		}
		for b := m.atMs / stepMs; b*stepMs < untilMs; b++ {
			fromMs, toMs := b*stepMs, min((b+1)*stepMs, endMs)
			part := float64(min(toMs, untilMs)-max(fromMs, m.atMs)) / float64(toMs-fromMs)
			q.Used[b] += float64(m.used[kind] * part)
			q.Pending[b] += float64(m.waiting[kind] * part)
			q.Peak[b] = max(q.Peak[b], int64(math.Round(m.used[kind])))
		}
	}
	for b := range n {
		q.Used[b], q.Pending[b] = tally.Rounded(q.Used[b], 100), tally.Rounded(q.Pending[b], 100)
	}
	return q
}
