// Package proof holds explanations to plain runs, for the tests of both generators.
package proof

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
)

// earlierOne marks a topology whose name is used again.
const earlierOne = "earlier "

// Tally counts, for each reason, the explanations that gave it and those of them that had a fix.
type Tally map[report.ReasonCode]struct{ Explained, Fixed int }

// Explain asks about the app that fares worst in a run, and runs each fix as a user would.
func (tally Tally) Explain(t *testing.T, input core.Input) {
	t.Helper()
	before := run(t, input)
	all := lots(before)
	if len(all) == 0 {
		return
	}
	name := slices.MaxFunc(slices.Sorted(maps.Keys(all)), func(a, b string) int {
		return slices.Compare(all[a].hardship(), all[b].hardship())
	})
	e := explain(t, input, strings.TrimPrefix(name, earlierOne), before)
	if e.Reason == nil {
		return
	}
	count := tally[e.Reason.Code]
	count.Explained, count.Fixed = count.Explained+1, count.Fixed+min(len(e.Fixes), 1)
	tally[e.Reason.Code] = count
	if len(e.Fixes) == 0 {
		t.Logf("no fix for %s: %v. %s", e.App, *e.Reason, e.Note)
	}
}

// WantFixes keeps the property from holding for want of cases: three explanations in four must have a fix, for that many reasons.
func (tally Tally) WantFixes(t *testing.T, reasons int) {
	t.Helper()
	var explained, fixed int
	for _, count := range tally {
		explained, fixed, reasons = explained+count.Explained, fixed+count.Fixed, reasons-min(count.Fixed, 1)
	}
	t.Log(tally)
	if reasons > 0 || 4*fixed < 3*explained {
		t.Errorf("too few fixes were proposed: %d for %d explanations", fixed, explained)
	}
}

// explain asks about an app, and holds the answer to the run before it and to a run of each fix.
func explain(t *testing.T, input core.Input, name string, before *report.Report) *report.Explanation {
	t.Helper()
	e, err := core.Explain(t.Context(), core.NewEngine(core.Host{}), input, core.ExplainRequest{App: name}, nil)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	var split int64
	for _, ms := range e.WaitByCause {
		split += ms
	}
	was := lots(before)
	if want := was[name].WaitMs; e.WaitMs != want || split != want {
		t.Errorf("%s waits %d ms, and the explanation splits %d into %v", name, want, e.WaitMs, e.WaitByCause)
	}
	for _, fix := range e.Fixes {
		after := run(t, with(input, []byte(fix.Scenario)))
		c := claims{t: t, input: input, app: name, fix: fix, before: was, after: lots(after)}
		c.checkOutcome()
		c.checkTimes()
		c.checkPayers()
		c.checkValues()
		c.checkEdits(after)
	}
	return e
}

// lot is how one app or topology fares in a run.
type lot struct {
	report.Outcome
	SubmitMs int64
}

func (l lot) hardship() []int64 {
	if l.State == report.Rejected || l.State == report.Failed {
		return []int64{1}
	}
	return []int64{0, l.WaitMs + 20_000*l.Preempted}
}

func run(t *testing.T, input core.Input) *report.Report {
	t.Helper()
	input.Decisions = false
	r, err := core.Run(t.Context(), core.NewEngine(core.Host{}), input, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func lots(r *report.Report) map[string]lot {
	all := map[string]lot{}
	for _, a := range r.Apps {
		outcome := report.Outcome{State: a.State, StartMs: a.StartMs, FinishMs: a.FinishMs, WaitMs: a.WaitMs, Pending: a.Pending, Preempted: a.Preempted}
		all[a.Name] = lot{outcome, a.SubmitMs}
	}
	for _, a := range r.Topologies {
		if earlier, reused := all[a.Name]; reused {
			all[earlierOne+a.Name] = earlier
		}
		outcome := report.Outcome{
			State: a.State, StartMs: a.StartMs, FinishMs: a.FinishMs, WaitMs: a.WaitMs, Pending: int64(a.Pending), Preempted: int64(a.Evictions),
		}
		all[a.Name] = lot{outcome, a.SubmitMs}
	}
	return all
}
