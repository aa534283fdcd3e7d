package storm

import (
	"fmt"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/record"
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

// Series returns the use of topologies, which stand where YARN has queues.
func (r *Run) Series(query record.Query) (*report.Series, error) {
	names, label, resource, buckets := query.Paths, query.Label, query.Resource, query.Buckets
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
	fromMs, toMs := query.Window(r.TimeMs())
	g := grid{stepMs: firstStepMs}
	for ; ; g.stepMs *= 2 {
		if g.startMs = fromMs - fromMs%g.stepMs; g.startMs+g.stepMs*int64(buckets) >= toMs {
			break
		}
	}
	g.count = (toMs - g.startMs + g.stepMs - 1) / g.stepMs
	g.endMs = min(g.startMs+g.count*g.stepMs, r.TimeMs())
	series := &report.Series{StartMs: g.startMs, StepMs: g.stepMs, Resource: resource, Queues: []report.QueueSeries{}}
	capacity := g.track(r.capacities, kind).Peak
	for _, t := range chosen {
		q := g.track(t.history, kind)
		q.Path, q.Max, q.Guaranteed, q.Preempted = t.name, capacity, make([]int64, g.count), g.tally(t.evictedAtMs)
		for i := range q.Guaranteed {
			if bucketEndMs := g.startMs + int64(i+1)*g.stepMs; t.refusal == nil && t.atMs < bucketEndMs && bucketEndMs <= t.finishMs {
				q.Guaranteed[i] = int64(math.Round(t.requested()[kind]))
			}
		}
		series.Queues = append(series.Queues, q)
	}
	return series, nil
}

// grid is a row of equal buckets, of which endMs may cut the last short.
type grid struct{ startMs, stepMs, endMs, count int64 }

// track spreads a history over the buckets.
func (g grid) track(history []moment, kind int) report.QueueSeries {
	q := report.QueueSeries{Used: make([]float64, g.count), Pending: make([]float64, g.count), Peak: make([]int64, g.count)}
	for i, m := range history {
		sinceMs, untilMs := max(m.atMs, g.startMs), g.endMs
		if i+1 < len(history) {
			untilMs = min(untilMs, history[i+1].atMs)
		}
		for b := (sinceMs - g.startMs) / g.stepMs; g.startMs+b*g.stepMs < untilMs && sinceMs < g.endMs; b++ {
			fromMs := g.startMs + b*g.stepMs
			toMs := min(fromMs+g.stepMs, g.endMs)
			part := float64(min(toMs, untilMs)-max(fromMs, sinceMs)) / float64(toMs-fromMs)
			q.Used[b] += float64(m.used[kind] * part)
			q.Pending[b] += float64(m.waiting[kind] * part)
			q.Peak[b] = max(q.Peak[b], int64(math.Round(m.used[kind])))
		}
	}
	for b := range g.count {
		q.Used[b], q.Pending[b] = record.Rounded(q.Used[b], 100), record.Rounded(q.Pending[b], 100)
	}
	return q
}

// tally counts the times that fall in each bucket. It is nil if none does.
func (g grid) tally(timesMs []int64) (counts []int64) {
	for _, atMs := range timesMs {
		if g.count == 0 || atMs < g.startMs || atMs > g.endMs {
			continue
		}
		if counts == nil {
			counts = make([]int64, g.count)
		}
		counts[min((atMs-g.startMs)/g.stepMs, g.count-1)]++
	}
	return counts
}
