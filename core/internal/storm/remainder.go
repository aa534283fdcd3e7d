package storm

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/record"
)

// Remainder tells what the run has not reached.
func (r *Run) Remainder() (rest record.Remainder) {
	for _, due := range r.plan.submissions[len(r.topologies):] {
		rest.Unsubmitted = append(rest.Unsubmitted, record.Unsubmitted{Name: due.name, User: due.user})
	}
	waits := func(t *topology) bool { return t.alive() && !t.scheduled() }
	awaitsRound := r.version != r.roundVersion && slices.ContainsFunc(r.topologies, waits)
	rest.CanChange = r.happened < len(r.plan.timeline) || awaitsRound
	return rest
}
