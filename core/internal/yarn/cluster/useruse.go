package cluster

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/resource"
)

// resourceTime sums the resource-milliseconds of one user's containers.
type resourceTime [resource.MaxTypes]float64

func (t *resourceTime) add(c *Container, untilMs int64, types int) {
	for i := range types {
		t[i] += float64(float64(c.Size[i]) * float64(untilMs-c.StartMs))
	}
}

// MeanUse returns each user's mean use over the run. It includes the containers that still run.
func (s *State) MeanUse(timeMs int64) []resource.Vector {
	types := len(s.Spec.Types)
	usedByUser := append([]resourceTime{}, s.usedByUser...)
	for _, app := range s.Apps {
		if app != nil {
			for _, c := range app.Containers {
				usedByUser[app.Spec.User].add(c, timeMs, types)
			}
		}
	}
	means := make([]resource.Vector, len(s.Spec.Users))
	for user := range usedByUser {
		for i := range types {
			means[user][i] = int64(math.Round(usedByUser[user][i] / float64(max(timeMs, 1))))
		}
	}
	return means
}
