package fair

import (
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// victims are the containers of one node whose death would make room for one other.
type victims struct {
	node       *cluster.Node
	containers []*cluster.Container
	ams        int
}

// search looks for victims on behalf of all the apps that one update finds starved.
// Nothing starts or ends meanwhile, so what a node could yield only ever shrinks.
type search struct {
	*Scheduler
	// lineups has each node's containers in the order in which they are tried.
	lineups    map[*cluster.Node][]*cluster.Container
	shortlists map[resource.Vector]*shortlist
}

// shortlist is the cluster in YARN's order, less the nodes known to have no hope for one size.
type shortlist struct {
	seen, unseen []*cluster.Node
	// failedAt is how many kills were due when all of it last gave no victims, or -1.
	failedAt int
}

func (s *Scheduler) newSearch() search {
	s.refreshYields()
	return search{s, map[*cluster.Node][]*cluster.Container{}, map[resource.Vector]*shortlist{}}
}

// markVictims looks for room for each container that a starved app is owed.
func (h search) markVictims(a *app) {
	for _, r := range h.starvedRequests(a) {
		for range r.left {
			best := h.forRequest(&r)
			if best == nil || len(best.containers) == 0 {
				break
			}
			h.doom(best, a)
		}
	}
}

func (h search) forRequest(r *request) *victims {
	if r.name == anywhere {
		return h.inCluster(r.ask.Size, nil)
	}
	var best *victims
	nodes := h.nodesAt(&r.place)
	for _, node := range nodes {
		if best = h.betterOn(node, r.ask.Size, best); best.isCheapest() {
			return best
		}
	}
	if best == nil {
		return nil
	}
	// Sparing an AM comes before locality.
	if spare := h.inCluster(r.ask.Size, nodes); spare != nil && spare.ams < best.ams {
		return spare
	}
	return best
}

// inCluster picks the first node, but for those excepted, that costs the fewest AMs.
func (h search) inCluster(size *resource.Vector, except []*cluster.Node) (best *victims) {
	list := h.shortlists[*size]
	if list == nil {
		list = &shortlist{unseen: h.cluster.inHashOrder(), failedAt: -1}
		h.shortlists[*size] = list
	} else if list.failedAt == len(h.preemption.kills) && except == nil {
		return nil
	}
	keeps := func(node *cluster.Node) bool {
		if best.isCheapest() {
			return true
		}
		hope := h.mayYield(node, size, false)
		if hope && !slices.Contains(except, node) {
			best = h.betterOn(node, size, best)
		}
		return hope
	}
	list.seen = slices.DeleteFunc(list.seen, func(node *cluster.Node) bool { return !keeps(node) })
	for ; len(list.unseen) > 0 && !best.isCheapest(); list.unseen = list.unseen[1:] {
		if node := list.unseen[0]; keeps(node) {
			list.seen = append(list.seen, node)
		}
	}
	if except == nil && (best == nil || len(best.containers) == 0) {
		list.failedAt = len(h.preemption.kills)
	}
	return best
}

func (v *victims) isCheapest() bool { return v != nil && v.ams == 0 }

// betterOn takes a node's containers until the size fits. It returns best unless they cost fewer
// AMs. Like YARN, it looks at the room only after each container, so it takes one even if there was enough.
func (h search) betterOn(node *cluster.Node, size *resource.Vector, best *victims) *victims {
	tooManyAMs := math.MaxInt
	if best != nil {
		tooManyAMs = best.ams
	}
	if !h.mayYield(node, size, tooManyAMs == 1) {
		return best
	}
	room, found := h.room(node), victims{node: node}
	for _, c := range h.lineup(node) {
		if c.MarkedForPreemption {
			continue
		}
		if h.canSpare(c, found.containers) {
			if c.Ask.IsAM() {
				if found.ams++; found.ams >= tooManyAMs {
					break
				}
			}
			found.containers = append(found.containers, c)
			room.Add(c.Size)
		}
		if h.fits(size, &room) {
			return new(found)
		}
	}
	// The bound may have been out of date.
	h.yields.forgetNode(node)
	return best
}

// lineup has a node's tasks in the reverse of YARN's table, and then its AMs.
func (h search) lineup(node *cluster.Node) []*cluster.Container {
	lineup, known := h.lineups[node]
	if !known {
		tasks, ams := tasksAndAMs(node)
		slices.Reverse(tasks)
		lineup = slices.Concat(tasks, ams)
		h.lineups[node] = lineup
	}
	return lineup
}
