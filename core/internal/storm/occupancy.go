package storm

import (
	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/report"
)

// Occupancy describes the nodes now. It lists no containers, as a Report has every worker.
func (r *Run) Occupancy(string) *report.Occupancy {
	var needs record.MinRequests[float64]
	for _, t := range r.topologies {
		for _, c := range t.components {
			if size := c.load.room(); !c.system {
				needs.Add(size[:])
			}
		}
	}
	o := &report.Occupancy{Stranded: map[string]report.Resources{}, Containers: []report.Container{}}
	for _, n := range r.nodes {
		if amounts := needs.Stranded(n.free[:], len(n.free)); amounts != nil && n.present {
			o.Stranded[n.name] = r.named(room(amounts))
		}
	}
	return o
}
