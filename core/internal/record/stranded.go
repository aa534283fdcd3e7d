package record

import "slices"

// MinRequests holds, for each resource, the least of every resource that is asked for together with it.
type MinRequests[N int64 | float64] [][]N

// Add takes in one size of container.
func (n *MinRequests[N]) Add(size []N) {
	if *n == nil {
		*n = make(MinRequests[N], len(size))
	}
	for i, least := range *n {
		if size[i] > 0 && least == nil {
			(*n)[i] = slices.Clone(size)
		} else if size[i] > 0 {
			for j := range least {
				least[j] = min(least[j], size[j])
			}
		}
	}
}

// Stranded returns the part of free that is wanted, and that the lack of another
// resource keeps from use, or nil. Only the leading counted resources can lack.
func (n MinRequests[N]) Stranded(free []N, counted int) (stranded []N) {
	for i, least := range n {
		if least == nil || free[i] < least[i] {
			continue
		}
		for j := range counted {
			if least[j] > max(free[j], 0) {
				if stranded == nil {
					stranded = make([]N, len(free))
				}
				stranded[i] = free[i]
			}
		}
	}
	return stranded
}
