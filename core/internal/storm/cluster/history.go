package cluster

import "github.com/fairground-sim/fairground/core/internal/storm/resources"

// Sample is the amounts of a topology or of the cluster from some time on.
type Sample struct {
	AtMs          int64
	Used, Pending resources.Vector
}

// History is a list of samples, in order of time.
type History []Sample

// Add appends a sample, unless its amounts have not changed. It replaces a sample of the same millisecond.
func (h *History) Add(sample Sample) {
	last := len(*h) - 1
	if last >= 0 && (*h)[last].AtMs == sample.AtMs {
		*h = (*h)[:last]
		last--
	}
	if last < 0 || (*h)[last].Used != sample.Used || (*h)[last].Pending != sample.Pending {
		*h = append(*h, sample)
	}
}
