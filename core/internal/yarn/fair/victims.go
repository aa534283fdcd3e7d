package fair

import (
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/sim"
)

// kill is a marked container, and when it dies.
type kill struct {
	victim *sim.Container
	atMs   int64
}

// promise is the room on a node that preemption is freeing for an app.
type promise struct {
	app    *app
	amount resource.Vector
}

// victims are the containers of one node whose death would make room for one other.
type victims struct {
	node       *sim.Node
	containers []*sim.Container
	ams        int
}

// search is one starved app's search. It keeps each node's containers in the order in which they are tried.
type search struct {
	*Scheduler
	lineups map[*sim.Node][]*sim.Container
}

// markVictims looks for room for each container that a starved app is owed.
func (s *Scheduler) markVictims(a *app) {
	hunt := search{s, map[*sim.Node][]*sim.Container{}}
	for _, r := range s.starvedRequests(a) {
		nodes := s.nodesAt(&r.place)
		for range r.left {
			best := hunt.amongNodes(nodes, r.ask.Size)
			if best != nil && best.ams > 0 && r.name != anywhere {
				// Sparing an AM comes before locality.
				others := slices.DeleteFunc(slices.Clone(s.cluster.inHashOrder()), func(node *sim.Node) bool { return slices.Contains(nodes, node) })
				if spare := hunt.amongNodes(others, r.ask.Size); spare != nil && spare.ams < best.ams {
					best = spare
				}
			}
			if best == nil || len(best.containers) == 0 {
				break
			}
			s.doom(best, a)
		}
	}
}

// amongNodes picks the first node that costs the fewest AMs.
func (h search) amongNodes(nodes []*sim.Node, size *resource.Vector) (best *victims) {
	fewest := math.MaxInt
	for _, node := range nodes {
		if found := h.onNode(node, size, fewest); found != nil {
			if best, fewest = found, found.ams; fewest == 0 {
				break
			}
		}
	}
	return best
}

// onNode takes containers until the size fits, or gives up at that many AMs. Like
// YARN, it looks at the room only after each container, so it takes one even if there was enough.
func (h search) onNode(node *sim.Node, size *resource.Vector, tooManyAMs int) *victims {
	var spoken resource.Vector
	if node.Reservation != nil {
		spoken = *node.Reservation.Size
	}
	for _, p := range h.preemption.promises[node.Index] {
		spoken.Add(&p.amount)
	}
	room, found := less(node.Free, spoken), victims{node: node}
	for _, c := range h.lineup(node) {
		if c.Doomed {
			continue
		}
		if h.canSpare(c, found.containers) {
			if c.Ask.IsAM() {
				if found.ams++; found.ams >= tooManyAMs {
					return nil
				}
			}
			found.containers = append(found.containers, c)
			room.Add(c.Size)
		}
		if h.fits(size, &room) {
			return new(found)
		}
	}
	return nil
}

// lineup has a node's tasks in the reverse of YARN's table, and then its AMs.
func (h search) lineup(node *sim.Node) []*sim.Container {
	lineup, known := h.lineups[node]
	if !known {
		tasks, ams := tasksAndAMs(node)
		slices.Reverse(tasks)
		lineup = slices.Concat(tasks, ams)
		h.lineups[node] = lineup
	}
	return lineup
}

// canSpare reports whether an app would keep its fair share without the container,
// those already chosen, and those that are marked.
func (s *Scheduler) canSpare(c *sim.Container, chosen []*sim.Container) bool {
	a := s.apps[c.App.Index]
	if a.leaf.protected || c.Ask.IsAM() && !a.amMayDie {
		return false
	}
	left := resource.Diff(a.Used, a.doomed)
	left.Sub(c.Size)
	for _, other := range chosen {
		if other.App == c.App {
			left.Sub(other.Size)
		}
	}
	return !s.isBelow(a.leaf, &left, &a.share)
}

// doom marks victims for an app. They still count as their owners' usage until they die.
func (s *Scheduler) doom(v *victims, heir *app) {
	s.sim.Changed()
	p := &s.preemption
	if s.promiseTo(heir, v.node) == nil {
		s.setPromises(v.node, append(p.promises[v.node.Index], promise{app: heir}))
	}
	var owners []*sim.App
	for _, c := range v.containers {
		if !slices.Contains(owners, c.App) {
			owners = append(owners, c.App)
		}
	}
	java.SortByHash(owners, len(owners), (*sim.App).Hash)
	slices.SortStableFunc(v.containers, func(a, b *sim.Container) int { return slices.Index(owners, a.App) - slices.Index(owners, b.App) })
	for _, c := range v.containers {
		c.Doomed, p.kills = true, append(p.kills, kill{c, s.sim.Now() + s.options.killWaitMs})
		s.apps[c.App.Index].doomed.Add(c.Size)
		s.promiseTo(heir, v.node).amount.Add(c.Size)
	}
}

// killDue kills the marked containers whose time has come, whether or not anyone still needs their room.
func (s *Scheduler) killDue() {
	p := &s.preemption
	for ; len(p.kills) > 0; p.kills = p.kills[1:] {
		if next := p.kills[0]; next.atMs > s.sim.Now() {
			s.sim.SetAlarm(next.atMs)
			return
		} else if !next.victim.Ended {
			s.sim.Preempt(next.victim)
		}
	}
}

func (s *Scheduler) promiseTo(a *app, node *sim.Node) *promise {
	promises := s.preemption.promises[node.Index]
	if i := slices.IndexFunc(promises, func(p promise) bool { return p.app == a }); i >= 0 {
		return &promises[i]
	}
	return nil
}

func (s *Scheduler) setPromises(node *sim.Node, promises []promise) {
	p := &s.preemption
	if p.promises == nil {
		p.promises = map[int][]promise{}
	}
	if p.promises[node.Index] = promises; len(promises) == 0 {
		delete(p.promises, node.Index)
	}
	s.sim.Watch(node, len(promises) > 0)
}

// honourPromises opens a beat. It forgets the apps that are no longer starved, and
// serves the others ahead of any reservation and of the queues' order.
func (s *Scheduler) honourPromises(node *sim.Node) {
	promises := s.preemption.promises[node.Index]
	if len(promises) == 0 {
		return
	}
	kept := slices.DeleteFunc(promises, func(p promise) bool {
		return p.app.stopped || !s.isStarved(p.app) || p.app.belowFairShare.IsZero() && p.app.belowMinShare.IsZero()
	})
	s.setPromises(node, kept)
	for _, p := range slices.Clone(kept) {
		for !p.amount.IsZero() {
			c := s.offerApp(p.app, node)
			if c == nil || c.Reserved {
				break
			}
			p.amount = less(p.amount, *c.Size)
		}
	}
}

// redeem takes a new container off what its app was promised on the node.
func (s *Scheduler) redeem(a *app, c *sim.Container) {
	if p := s.promiseTo(a, c.Node); p != nil {
		if p.amount.Sub(new(resource.Min(p.amount, *c.Size))); p.amount.IsZero() {
			s.setPromises(c.Node, remove(s.preemption.promises[c.Node.Index], *p))
		}
	}
}
