package record

import "slices"

// MinRequests is indexed by resource. Each entry holds the smallest amounts
// among the containers that ask for that resource, or nil if none does.
type MinRequests[N int64 | float64] [][]N

// Add counts one size of container.
func (m *MinRequests[N]) Add(size []N) {
	if *m == nil {
		*m = make(MinRequests[N], len(size))
	}
	for i, least := range *m {
		if size[i] <= 0 {
			continue
		}
		if least == nil {
			(*m)[i] = slices.Clone(size)
		}
		for j := range least {
			least[j] = min(least[j], size[j])
		}
	}
}

// Stranded returns the free resources of a node that containers want, but cannot
// use because the node lacks another resource. It returns nil if there are none.
// The scheduler enforces only the first counted resources, so only those can be lacking.
func (m MinRequests[N]) Stranded(free []N, counted int) (stranded []N) {
	for i, least := range m {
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
