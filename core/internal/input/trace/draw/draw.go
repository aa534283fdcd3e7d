// Package draw gives seeded random numbers that are the same on every platform.
// It has its own logarithm and exponential, as those of package math are not.
package draw

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Source is a stream of random numbers.
type Source struct{ bits *rand.PCG }

// New starts the stream that two seeds name.
func New(a, b int64) Source { return Source{rand.NewPCG(uint64(a), uint64(b))} }

// Uniform is from 0 to just below 1.
func (s Source) Uniform() float64 { return float64(s.bits.Uint64()>>11) / (1 << 53) }

// Weights holds running sums, so that a pick is a search.
type Weights []float64

// With adds a choice.
func (w Weights) With(weight float64) Weights { return append(w, w.Total()+weight) }

// Total sums the weights.
func (w Weights) Total() float64 {
	if len(w) == 0 {
		return 0
	}
	return w[len(w)-1]
}

// Pick returns an index, by weight. The total must be above 0.
func (s Source) Pick(w Weights) int {
	i, _ := slices.BinarySearch(w, float64((1-s.Uniform())*w.Total()))
	return i
}

// Normal uses Marsaglia's polar method.
func (s Source) Normal(mean, deviation float64) float64 {
	for {
		x, y := float64(2*s.Uniform())-1, float64(2*s.Uniform())-1
		square := float64(x*x) + float64(y*y)
		if square > 0 && square < 1 {
			return mean + float64(deviation*float64(x*math.Sqrt(float64(-2*log(square))/square)))
		}
	}
}

// LogNormal takes the mean, which is above 0, and the deviation of the result itself.
func (s Source) LogNormal(mean, deviation float64) float64 {
	ratio := min(deviation/mean, 1e100)
	variance := max(log(1+float64(ratio*ratio)), 0)
	return float64(mean * exp(s.Normal(float64(variance/-2), math.Sqrt(variance))))
}

// terms is enough for both series to reach a float's precision.
const terms = 18

func log(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	z, sum := (fraction-1)/(fraction+1), 0.0
	for k := terms; k >= 0; k-- {
		sum = float64(sum*float64(z*z)) + 2/float64(2*k+1)
	}
	return float64(sum*z) + float64(float64(exponent)*math.Ln2)
}

func exp(x float64) float64 {
	twos := math.Round(x / math.Ln2)
	rest, sum := x-float64(twos*math.Ln2), 1.0
	for k := terms; k > 0; k-- {
		sum = 1 + float64(sum*rest)/float64(k)
	}
	return math.Ldexp(sum, int(twos))
}
