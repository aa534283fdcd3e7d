package preemption

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// Promise is the room on a node that preemption is freeing for an app (FSSchedulerNode.addContainersForPreemption).
type Promise struct {
	App    *App
	Amount resource.Vector
}

// HasPromises reports whether room on a node is promised to any app.
func (p *Preemptor) HasPromises(node *cluster.Node) bool { return len(p.promises[node.Index]) > 0 }

// IsPromised reports whether room on a node is promised to that app (FSSchedulerNode.isPreemptedForApp).
func (p *Preemptor) IsPromised(node *cluster.Node, a *App) bool { return p.promiseTo(node, a) != nil }

// ValidPromises drops a node's promises to apps that are no longer starved (FSSchedulerNode.cleanupPreemptionList),
// and returns a copy of the others.
func (p *Preemptor) ValidPromises(node *cluster.Node) []Promise {
	valid := slices.DeleteFunc(p.promises[node.Index], func(promise Promise) bool {
		a := promise.App
		return a.stopped || !p.scheduler.IsStarved(a.App) || a.FairShareStarvation.IsZero() && a.MinShareStarvation.IsZero()
	})
	p.setPromises(node, valid)
	return slices.Clone(valid)
}

func (p *Preemptor) promiseTo(node *cluster.Node, a *App) *Promise {
	promises := p.promises[node.Index]
	for i := range promises {
		if promises[i].App == a {
			return &promises[i]
		}
	}
	return nil
}

// ensurePromise returns a node's promise to an app, and adds an empty one if there is none.
func (p *Preemptor) ensurePromise(node *cluster.Node, a *App) *Promise {
	if !p.IsPromised(node, a) {
		p.setPromises(node, append(p.promises[node.Index], Promise{App: a}))
	}
	return p.promiseTo(node, a)
}

// reducePromise takes a new container off what its app was promised on the node (FSSchedulerNode.allocateContainer).
func (p *Preemptor) reducePromise(a *App, c *cluster.Container) {
	promise := p.promiseTo(c.Node, a)
	if promise == nil {
		return
	}
	promise.Amount.Sub(new(resource.Min(promise.Amount, *c.Size)))
	if promise.Amount.IsZero() {
		p.setPromises(c.Node, slices.DeleteFunc(p.promises[c.Node.Index], func(each Promise) bool { return each.App == a }))
	}
}

func (p *Preemptor) setPromises(node *cluster.Node, promises []Promise) {
	if p.promises == nil {
		p.promises = map[int][]Promise{}
	}
	p.promises[node.Index] = promises
	if len(promises) == 0 {
		delete(p.promises, node.Index)
	}
	p.reclaimable.forget(node)
	p.scheduler.PromisesChanged(node)
}

// unclaimedRoom is what is free on a node, and neither reserved nor promised (FSSchedulerNode.getTotalReserved).
func (p *Preemptor) unclaimedRoom(node *cluster.Node) resource.Vector {
	var claimed resource.Vector
	if node.Reservation != nil {
		claimed = *node.Reservation.Size
	}
	for _, promise := range p.promises[node.Index] {
		claimed.Add(&promise.Amount)
	}
	return SubtractNonNegative(node.Free, claimed)
}
