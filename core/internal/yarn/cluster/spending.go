package cluster

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/resource"
)

// spending is the resource-milliseconds of one user's containers.
type spending [resource.MaxTypes]float64

func (p *spending) charge(c *Container, untilMs int64, types int) {
	for i := range types {
		p[i] += float64(float64(c.Size[i]) * float64(untilMs-c.StartMs))
	}
}

// MeanUse gives each user's mean over the run, the containers that still run included.
func (s *State) MeanUse(timeMs int64) []resource.Vector {
	types := len(s.Plan.Types)
	spent := append([]spending{}, s.spent...)
	for _, app := range s.Apps {
		if app != nil {
			for _, c := range app.Containers {
				spent[app.Spec.User].charge(c, timeMs, types)
			}
		}
	}
	means := make([]resource.Vector, len(s.Plan.Users))
	for user := range spent {
		for i := range types {
			means[user][i] = int64(math.Round(spent[user][i] / float64(max(timeMs, 1))))
		}
	}
	return means
}
