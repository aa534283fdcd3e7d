// Package record holds the arithmetic that every scheduler's report has in common.
package record

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/fairground-sim/fairground/core/report"
)

// Digest is a multiply-and-rotate hash. It guards against accidents, not forgery.
type Digest uint64

// EmptyDigest is the digest of nothing.
const EmptyDigest Digest = 0xcbf29ce484222325

// Mix adds a number.
func (d *Digest) Mix(word int64) {
	const prime = 0x9e3779b97f4a7c15
	*d = Digest(bits.RotateLeft64((uint64(*d)^uint64(word))*prime, 29))
}

// MixText adds a text's bytes.
func (d *Digest) MixText(text string) {
	for i := range len(text) {
		d.Mix(int64(text[i]))
	}
}

func (d Digest) String() string { return fmt.Sprintf("%016x", uint64(d)) }

// Percentiles sorts waits, and takes them by nearest rank.
func Percentiles(waits []int64) report.Waits {
	if len(waits) == 0 {
		return report.Waits{}
	}
	slices.Sort(waits)
	rank := func(percent int) int64 { return waits[(percent*len(waits)+99)/100-1] }
	return report.Waits{P50: rank(50), P95: rank(95), Max: rank(100)}
}

// Rounded keeps a figure short: to the nearest 1/parts.
func Rounded(f, parts float64) float64 { return math.Round(f*parts) / parts }

// OptionalTime returns a time for the report, or nil for math.MaxInt64, which is never reached.
func OptionalTime(timeMs int64) *int64 {
	if timeMs == math.MaxInt64 {
		return nil
	}
	return &timeMs
}
