package java

import "math"

// Long is the cast (long) f: NaN is zero, and what is out of range saturates.
// Go leaves both cases to the platform.
func Long(f float64) int64 {
	switch {
	case f >= math.MaxInt64:
		return math.MaxInt64
	case f > math.MinInt64:
		return int64(f)
	case f < 0:
		return math.MinInt64
	}
	return 0
}

// Int is the cast (int) f.
func Int(f float64) int { return int(max(math.MinInt32, min(math.MaxInt32, Long(f)))) }

// Compare is Double.compare, in which NaN is the largest value. Zeros of either sign are equal here.
func Compare(a, b float64) int {
	switch {
	case a < b:
		return -1
	case a > b:
		return 1
	case a == b || math.IsNaN(a) == math.IsNaN(b):
		return 0
	case math.IsNaN(a):
		return 1
	}
	return -1
}

// Log2 gives the same bits on every platform, which math.Log2 does not. It is
// within a few units in the last place of Java's log(x) / log(2), for x > 0.
func Log2(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = fraction+fraction, exponent-1
	}
	// ln f = 2 artanh z, and |z| < 0.172, so twelve terms are exact.
	z := (fraction - 1) / (fraction + 1)
	square, series := float64(z*z), 0.0
	for n := 23.0; n >= 1; n -= 2 {
		series = float64(series*square) + 1/n
	}
	return float64(exponent) + float64(float64(z*series)*(2/math.Ln2))
}
