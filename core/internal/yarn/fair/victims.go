package fair

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// kill is a marked container, and when it dies.
type kill struct {
	victim *cluster.Container
	atMs   int64
	// starved is the app for which it dies.
	starved *cluster.App
}

// promise is the room on a node that preemption is freeing for an app.
type promise struct {
	app    *app
	amount resource.Vector
}

// doom marks victims for an app. They still count as their owners' usage until they die.
func (s *Scheduler) doom(v *victims, heir *app) {
	s.sim.Changed()
	p := &s.preemption
	if s.promiseTo(heir, v.node) == nil {
		s.setPromises(v.node, append(p.promises[v.node.Index], promise{app: heir}))
	}
	var owners []*cluster.App
	for _, c := range v.containers {
		if !slices.Contains(owners, c.App) {
			owners = append(owners, c.App)
		}
	}
	java.SortByHash(owners, len(owners), (*cluster.App).Hash)
	slices.SortStableFunc(v.containers, func(a, b *cluster.Container) int { return slices.Index(owners, a.App) - slices.Index(owners, b.App) })
	for _, c := range v.containers {
		c.MarkedForPreemption, p.kills = true, append(p.kills, kill{c, s.sim.Now() + s.options.killWaitMs, heir.App})
		s.apps[c.App.Index].doomed.Add(c.Size)
		s.promiseTo(heir, v.node).amount.Add(c.Size)
	}
}

// killDue kills the marked containers whose time has come, whether or not anyone still needs their room.
func (s *Scheduler) killDue() {
	p := &s.preemption
	for ; len(p.kills) > 0; p.kills = p.kills[1:] {
		// An event's update leaves the timer's kills to the alarm.
		if next := p.kills[0]; next.atMs > s.sim.Now() || s.options.killWaitMs > 0 && s.sim.Timers.BeforeTicks() {
			s.sim.Timers.SetAlarm(next.atMs)
			return
		} else if !next.victim.Ended {
			s.sim.Preempt(next.victim)
		}
	}
}

func (s *Scheduler) promiseTo(a *app, node *cluster.Node) *promise {
	promises := s.preemption.promises[node.Index]
	if i := slices.IndexFunc(promises, func(p promise) bool { return p.app == a }); i >= 0 {
		return &promises[i]
	}
	return nil
}

func (s *Scheduler) setPromises(node *cluster.Node, promises []promise) {
	p := &s.preemption
	if p.promises == nil {
		p.promises = map[int][]promise{}
	}
	if p.promises[node.Index] = promises; len(promises) == 0 {
		delete(p.promises, node.Index)
	}
	s.yields.forgetNode(node)
	s.watch(node)
}

// honourPromises opens a beat. It forgets the apps that are no longer starved, and
// serves the others ahead of any reservation and of the queues' order.
func (s *Scheduler) honourPromises(node *cluster.Node) {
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
func (s *Scheduler) redeem(a *app, c *cluster.Container) {
	if p := s.promiseTo(a, c.Node); p != nil {
		if p.amount.Sub(new(resource.Min(p.amount, *c.Size))); p.amount.IsZero() {
			s.setPromises(c.Node, remove(s.preemption.promises[c.Node.Index], *p))
		}
	}
}
