package scenario

import (
	"math"
	"strconv"
)

// Duration is a span of virtual time, or a time since the start, in milliseconds.
type Duration int64

// Forever is the duration of a task that never ends.
const Forever Duration = math.MaxInt64

// String writes d as a scenario would, in the largest unit that divides it.
func (d Duration) String() string {
	whole := func(unit Duration, suffix string) string { return strconv.FormatInt(int64(d/unit), 10) + suffix }
	switch {
	case d == Forever:
		return "forever"
	case d%1000 != 0:
		return whole(1, "ms")
	case d == 0 || d%60_000 != 0:
		return whole(1000, "s")
	case d%3_600_000 != 0:
		return whole(60_000, "m")
	}
	return whole(3_600_000, "h")
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// Resources maps a resource's name (memory, vcores, yarn.io/gpu, ...) to an amount.
type Resources map[string]Quantity

// Quantity is an amount of one resource. Without a Unit it is in the resource's default unit, which is MiB for
// memory.
type Quantity struct {
	Value int64
	// Unit is one of YARN's units: p, n, u, m, k, M, G, T, P, Ki, Mi, Gi, Ti or Pi.
	Unit string
}

// String writes q as a scenario would.
func (q Quantity) String() string { return strconv.FormatInt(q.Value, 10) + q.Unit }

// MarshalJSON writes a number, or a string if there is a unit.
func (q Quantity) MarshalJSON() ([]byte, error) {
	if q.Unit == "" {
		return []byte(q.String()), nil
	}
	return []byte(strconv.Quote(q.String())), nil
}
