package reservation

import (
	"cmp"

	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

const aclKey = "yarn.acl.reservation-enable"

// checkACL lets in a plan's administrators and, for a submission, its submitters.
// YARN looks the ACLs up by the queue's name as it is spelt, and without any lets nobody in.
func (s *System) checkACL(user int, queue string, submits bool) *refusal {
	who, p := &s.sim.Plan.Users[user], s.find(queue)
	lets := func(acl *yarn.ACL) bool { return acl == nil || acl.Allows(who) }
	switch {
	case !s.enabled || !s.checksACLs:
		return nil
	case p == nil || !p.hasACLs:
		return refuse(report.ACL, span{}, "%s is true, so YARN takes nothing for %s, which is not the full path of a queue that was reservable at its start", aclKey, queue)
	case submits && lets(p.rules.Submit) || lets(p.rules.Administer):
		return nil
	}
	return refuse(report.ACL, span{}, "no reservation ACL of %s lets %s in", p.path, who.Name)
}

// Vet implements sim.Planner. YARN puts every app to the reservation ACLs, unless it runs in its user's own reservation.
func (s *System) Vet(app *cluster.App) *sim.Refusal {
	spec := app.Spec
	refused := s.checkACL(spec.User, cmp.Or(spec.Queue, "default"), true)
	if refused == nil {
		return nil
	}
	if own := spec.Reservation; own != nil && own.User == spec.User && s.records != nil {
		if r := &s.records[own.Index]; r.isHeld() && r.plan.path == s.scheduler.PlanPath(spec.Queue) {
			return nil
		}
	}
	return sim.Refuse(refused.Code, "%s", refused.Message)
}
