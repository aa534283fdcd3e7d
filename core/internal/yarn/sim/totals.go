package sim

import "github.com/fairground-sim/fairground/core/internal/resource"

// totals are the cluster-wide figures of the report's summary.
type totals struct {
	containers int64
	// running sums the running containers, without reservations.
	running        resource.Vector
	used, capacity integral
	fairness       fairness
	// nodeMs sums the times at which nodes left, less those at which nodes joined.
	nodeMs int64
}

func (t *totals) addRunning(size *resource.Vector, count, nowMs int64, types int) {
	t.used.accrue(&t.running, nowMs, types)
	t.running.AddTimes(size, count)
}

// integral is the area under an amount of resources, in resource-milliseconds.
// It is a float because a large cluster's year would overflow an int64.
type integral struct {
	area    [resource.MaxTypes]float64
	sinceMs int64
}

// accrue must be called before the amount changes.
func (g *integral) accrue(amount *resource.Vector, nowMs int64, types int) {
	if nowMs == g.sinceMs {
		return
	}
	for i := range types {
		g.area[i] = g.at(amount, i, nowMs)
	}
	g.sinceMs = nowMs
}

// at is the area of one resource up to timeMs, if the amount holds until then.
func (g *integral) at(amount *resource.Vector, i int, timeMs int64) float64 {
	return g.area[i] + float64(float64(amount[i])*float64(timeMs-g.sinceMs))
}

// fairness averages Jain's index over the time in which some leaf has demand.
// Its terms are memory used over memory guaranteed, one for each leaf and
// partition that has both demand and a guarantee.
type fairness struct {
	// The sums are fixed-point, so that they cannot drift.
	count, sum, squares int64
	area                float64
	spanMs, sinceMs     int64
}

// term is a book's part in the index.
type term struct{ count, ratio int64 }

const (
	ratioUnit = 1 << 12
	maxRatio  = 1000
)

func (f *fairness) update(book *Book, guaranteed, nowMs int64) {
	var next term
	used := book.Used[resource.Memory]
	if guaranteed > 0 && used+book.Pending[resource.Memory] > 0 {
		next = term{1, int64(min(float64(used)/float64(guaranteed), maxRatio) * ratioUnit)}
	}
	last := book.served
	if next == last {
		return
	}
	f.accrue(nowMs)
	f.count += next.count - last.count
	f.sum += next.ratio - last.ratio
	f.squares += next.ratio*next.ratio - last.ratio*last.ratio
	book.served = next
}

func (f *fairness) accrue(nowMs int64) {
	if elapsed := nowMs - f.sinceMs; f.count > 0 && elapsed > 0 {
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
	if f.accrue(timeMs); f.spanMs == 0 {
		return 1
	}
	return f.area / float64(f.spanMs)
}
