package proof

import (
	"fmt"
	"slices"
	"testing"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
)

// Rate counts stuck apps, and those for which explain found a fix. No app is left
// out for having no possible fix, so the rate where one exists is at least as high.
type Rate struct {
	Stuck, Fixed int
	// WithoutNodes counts the apps with a fix that adds no node, and Cured those with one
	// after which the app finishes or has all that it asks for.
	WithoutNodes, Cured int
}

func (r Rate) String() string {
	percent := func(n int) float64 { return 100 * float64(n) / float64(max(r.Stuck, 1)) }
	return fmt.Sprintf("%d of %d stuck apps have a fix (%.1f%%); %.1f%% have one that adds no node; %.1f%% have one that leaves nothing pending",
		r.Fixed, r.Stuck, percent(r.Fixed), percent(r.WithoutNodes), percent(r.Cured))
}

// Add explains one stuck app of a run, if it has any. Turn chooses among them.
func (r *Rate) Add(t *testing.T, input core.Input, turn uint64) {
	t.Helper()
	before := run(t, input)
	stuck := slices.DeleteFunc(slices.Clone(before.Apps), func(app report.App) bool { return !isStuck(app) })
	if len(stuck) == 0 {
		return
	}
	name := stuck[turn%uint64(len(stuck))].Name
	e := explain(t, input, name, before)
	r.Stuck++
	if len(e.Fixes) == 0 {
		t.Logf("no fix for %s: %v. %s", name, e.Reason, e.Note)
		return
	}
	r.Fixed++
	if slices.ContainsFunc(e.Fixes, func(fix report.Fix) bool { return fix.AddNodes == 0 }) {
		r.WithoutNodes++
	}
	if slices.ContainsFunc(e.Fixes, func(fix report.Fix) bool { return fix.Outcome.Pending == 0 }) {
		r.Cured++
	}
}

// isStuck holds for an app that a limit still holds back when the run ends, and that runs at most its AM.
func isStuck(app report.App) bool {
	isLive := app.State == report.Accepted || app.State == report.Running
	isHeld := app.Reason != nil && app.Reason.Code != report.NextHeartbeat && app.Reason.Code != report.AMStarting
	return isLive && isHeld && app.Running <= 1
}
