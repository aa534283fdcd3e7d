package fair

import (
	"maps"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// anywhere is the name of the place that every ask has.
const anywhere = "*"

// request is a number of an ask's containers at one place.
type request struct {
	ask *cluster.Ask
	place
}

func (s *Scheduler) placesOf(ask *cluster.Ask) (places []place) {
	for _, i := range slices.Sorted(maps.Keys(ask.Spec.Locality.Hosts)) {
		places = append(places, place{name: s.sim.Nodes[i].Spec.Name, host: s.sim.Nodes[i], left: ask.Pending})
	}
	for _, rack := range slices.Sorted(maps.Keys(ask.Spec.Locality.Racks)) {
		places = append(places, place{name: rack, left: ask.Pending})
	}
	return places
}

// nodesAt lists the nodes of a place that are in the cluster.
func (s *Scheduler) nodesAt(p *place) []*cluster.Node {
	switch {
	case p.name == anywhere:
		return s.cluster.inHashOrder()
	case p.host == nil:
		return s.cluster.racks[p.name]
	case p.host.Present:
		return []*cluster.Node{p.host}
	}
	return nil
}

// requests lists all that an app wants, in the order of YARN's tables: of asks, then of places.
func (a *app) requests() (requests []request) {
	asks := slices.Clone(a.Asks)
	for _, stage := range slices.Sorted(maps.Keys(a.wishes)) {
		if ask := a.wishes[stage].ask; ask.Pending == 0 {
			asks = append(asks, ask)
		}
	}
	slices.SortFunc(asks, func(x, y *cluster.Ask) int { return x.Stage - y.Stage })
	java.SortByHash(asks, len(asks)+1, (*cluster.Ask).Hash)
	for _, ask := range asks {
		var places []place
		if w := a.wishes[ask.Stage]; w != nil {
			places = slices.Clone(w.places)
		}
		places = append(places, place{name: anywhere, left: ask.Pending})
		java.SortByHash(places, len(places)+1, func(p place) int32 { return java.StringHash(p.name) })
		for _, p := range places {
			if p.left > 0 {
				requests = append(requests, request{ask, p})
			}
		}
	}
	return requests
}

// starvedRequests cuts an app's requests down to what its starvation pays for, in
// memory. Of those that overlap, such as a host and its rack, the first counts.
func (s *Scheduler) starvedRequests(a *app) (starved []request) {
	type kind struct {
		priority int
		size     resource.Vector
	}
	budget, taken := a.starvation(), map[kind][]place{}
	for _, r := range a.requests() {
		k := kind{r.ask.Spec.Priority, *r.ask.Size}
		if budget.IsZero() || len(s.nodesAt(&r.place)) == 0 || slices.ContainsFunc(taken[k], r.overlaps) {
			continue
		}
		taken[k] = append(taken[k], r.place)
		affordable := java.Int(math.Floor(float64(yarn.Calculator{}.Ratio(&budget, r.ask.Size))))
		if r.left = min(r.left, int64(affordable)); r.left > 0 {
			starved = append(starved, r)
			budget = less(budget, yarn.Scale(r.ask.Size, float64(r.left)))
		}
	}
	return starved
}

// overlaps reports whether one of the two places lies within the other, and is not the same.
func (p place) overlaps(other place) bool {
	return p.name != other.name && (p.contains(&other) || other.contains(&p))
}

func (p place) contains(other *place) bool {
	return p.name == anywhere || p.host == nil && other.host != nil && other.host.Spec.Rack == p.name
}
