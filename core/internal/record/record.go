// Package record holds what the reports of all three schedulers have in common:
// digests, percentiles, sums over time and stranded resources.
package record

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/fairground-sim/fairground/core/report"
)

// Digest is a multiply-and-rotate hash. It detects accidental differences, and is not cryptographic.
type Digest uint64

// EmptyDigest is the value from which a Digest starts.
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

// Percentiles sorts waits in place, and returns their percentiles by the nearest-rank method.
func Percentiles(waits []int64) report.Waits {
	if len(waits) == 0 {
		return report.Waits{}
	}
	slices.Sort(waits)
	rank := func(percent int) int64 { return waits[(percent*len(waits)+99)/100-1] }
	return report.Waits{P50: rank(50), P95: rank(95), Max: rank(100)}
}

// Rounded rounds f to the nearest multiple of 1/parts.
func Rounded(f, parts float64) float64 { return math.Round(f*parts) / parts }

// OptionalTime returns a time for a report. It returns nil for math.MaxInt64, which stands for never.
func OptionalTime(timeMs int64) *int64 {
	if timeMs == math.MaxInt64 {
		return nil
	}
	return &timeMs
}
