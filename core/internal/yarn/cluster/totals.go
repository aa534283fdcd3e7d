package cluster

import (
	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/internal/resource"
)

// totals are the cluster-wide figures of the report's summary.
type totals struct {
	containers int64
	// running sums the running containers, without reservations.
	running        resource.Vector
	used, capacity record.Integral
	fairness       fairness
	// nodeMs sums the times at which nodes left, less those at which nodes joined.
	nodeMs int64
}

func (t *totals) addRunning(size *resource.Vector, count, nowMs int64, types int) {
	t.used.Accrue(&t.running, nowMs, types)
	t.running.AddTimes(size, count)
}

// ContainersAllocated counts all so far, AMs included.
func (s *State) ContainersAllocated() int64 { return s.totals.containers }

// Utilization is one resource's use over its capacity, up to timeMs.
func (s *State) Utilization(i int, timeMs int64) float64 {
	capacity := s.totals.capacity.At(&s.Total, i, timeMs)
	if capacity <= 0 {
		return 0
	}
	return s.totals.used.At(&s.totals.running, i, timeMs) / capacity
}

// NodeHours sums the time for which each node has been present, up to timeMs.
func (s *State) NodeHours(timeMs int64) float64 {
	return float64(float64(s.totals.nodeMs)+float64(float64(s.NodeCount)*float64(timeMs))) / 3_600_000
}

// Fairness is the mean of Jain's index up to timeMs.
func (s *State) Fairness(timeMs int64) float64 { return s.totals.fairness.mean(timeMs) }

// fairness averages Jain's index over the time in which some leaf has demand.
// Its terms are memory used over memory guaranteed, one for each leaf and
// partition that has both demand and a guarantee.
type fairness struct {
	// The sums are fixed-point, so that they cannot drift.
	count, sum, squares int64
	area                float64
	spanMs, sinceMs     int64
}

// fairnessTerm is one queue's part in the index.
type fairnessTerm struct{ count, ratio int64 }

const (
	ratioUnit = 1 << 12
	maxRatio  = 1000
)

func (f *fairness) update(usage *Usage, guaranteed, nowMs int64) {
	var next fairnessTerm
	used := usage.Used[resource.Memory]
	if guaranteed > 0 && used+usage.Pending[resource.Memory] > 0 {
		next = fairnessTerm{1, int64(min(float64(used)/float64(guaranteed), maxRatio) * ratioUnit)}
	}
	last := usage.fairnessTerm
	if next == last {
		return
	}
	f.accrue(nowMs)
	f.count += next.count - last.count
	f.sum += next.ratio - last.ratio
	f.squares += next.ratio*next.ratio - last.ratio*last.ratio
	usage.fairnessTerm = next
}

func (f *fairness) accrue(nowMs int64) {
	elapsed := nowMs - f.sinceMs
	if f.count > 0 && elapsed > 0 {
		index := 1.0
		if f.squares > 0 {
			index = float64(float64(f.sum)*float64(f.sum)) / float64(float64(f.count)*float64(f.squares))
		}
		f.area += float64(index * float64(elapsed))
		f.spanMs += elapsed
	}
	f.sinceMs = nowMs
}

// mean takes a copy, so that reading the index does not change the sums.
func (f fairness) mean(timeMs int64) float64 {
	f.accrue(timeMs)
	if f.spanMs == 0 {
		return 1
	}
	return f.area / float64(f.spanMs)
}
