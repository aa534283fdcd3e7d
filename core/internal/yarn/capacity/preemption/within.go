package preemption

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// pickWithinQueues takes from a leaf's apps for others of higher priority, or of
// users under their limit. It spares AMs.
func (r *round) pickWithinQueues() {
	var leaves []*stake
	for _, partition := range r.inLabelOrder(func(int) bool { return true }) {
		for _, s := range r.needy[partition] {
			if !s.queue.conf.Leaf {
				continue
			}
			if leaves = append(leaves, s); s.queue.Fullness(partition) >= r.options.withinThreshold {
				r.weighClaims(s)
			}
		}
	}
	if r.creditVictims(); r.broken {
		return
	}
	for _, s := range leaves {
		if !s.queue.conf.NoIntraPreemption {
			r.collectClaims(s)
		}
	}
}

func (r *round) collectClaims(s *stake) {
	var debt resource.Vector
	held := map[*claimant]resource.Vector{}
	for _, claim := range s.claims {
		debt.Add(&claim.debt)
		held[claim.user] = claim.user.used
	}
	owed := bill{s.partition: debt}
	for _, claim := range slices.Backward(s.claims) {
		if claim.debt.IsZero() {
			continue
		}
		for _, c := range leastUrgentFirst(claim.App.App) {
			if r.picked[c] || r.isCondemned(c) || c.Ask.IsAM() {
				continue
			} else if r.stallsOnName(c) {
				return
			}
			left := resource.Diff(held[claim.user], *c.Size)
			if r.options.userLimitFirst && r.isWithinUserLimit(c, left) {
				break
			}
			if r.collect(owed, c, r.options.withinConservative) {
				held[claim.user] = left
			}
		}
	}
}

// isWithinUserLimit reports whether holding that much would bring a container's user down to their limit.
func (r *round) isWithinUserLimit(c *cluster.Container, held resource.Vector) bool {
	user := r.stakeOf(c).users[c.App.Spec.User]
	return user != nil && !r.cluster.above(held, resource.Sum(user.limit, user.masters))
}
