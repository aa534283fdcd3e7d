// Package shrink cuts a failing case down to a small one.
package shrink

import "iter"

// Minimize returns a case that still fails, and that no simplification leaves
// failing. Simpler lists the cases one step smaller, in a steady order.
func Minimize[T any](failing T, simpler func(T) iter.Seq[T], fails func(T) bool) T {
	// After a success the scan goes on from the same place, as what came before
	// it is likely to be needed still. It ends after a whole pass with none.
	for skip := 0; ; {
		place, shrunk := 0, false
		for candidate := range simpler(failing) {
			if place >= skip && fails(candidate) {
				failing, shrunk = candidate, true
				break
			}
			place++
		}
		switch {
		case shrunk:
			skip = place
		case skip > 0:
			skip = 0
		default:
			return failing
		}
	}
}
