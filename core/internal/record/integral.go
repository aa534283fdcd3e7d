package record

import "github.com/fairground-sim/fairground/core/internal/resource"

// Integral sums an amount of resources over time, in resource-milliseconds.
// It is a float because a large cluster's year would overflow an int64.
type Integral struct {
	area [resource.MaxTypes]float64
	// SinceMs is the time up to which it has been summed.
	SinceMs int64
}

// Accrue extends the sum to nowMs. It must be called before the amount changes.
func (g *Integral) Accrue(amount *resource.Vector, nowMs int64, types int) {
	if nowMs == g.SinceMs {
		return
	}
	for i := range types {
		g.area[i] = g.At(amount, i, nowMs)
	}
	g.SinceMs = nowMs
}

// At returns the sum for one resource up to timeMs, if the amount does not change until then.
func (g *Integral) At(amount *resource.Vector, i int, timeMs int64) float64 {
	return g.area[i] + float64(float64(amount[i])*float64(timeMs-g.SinceMs))
}
