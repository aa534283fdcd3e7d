// Package proof holds explanations to plain runs, for the tests of both generators.
package proof

import (
	"maps"
	"slices"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// earlierOne marks a topology whose name is used again.
const earlierOne = "earlier "

// Tally counts, for each reason, the explanations that gave it and those of them that had a fix.
type Tally map[report.ReasonCode]struct{ Explained, Fixed int }

// Explain asks about the app that fares worst in a run, and runs each fix as a user would.
func (tally Tally) Explain(t *testing.T, input core.Input) {
	t.Helper()
	before := outcomes(t, input)
	if len(before) == 0 {
		return
	}
	name := slices.MaxFunc(slices.Sorted(maps.Keys(before)), func(a, b string) int {
		return slices.Compare(hardship(before[a]), hardship(before[b]))
	})
	name = strings.TrimPrefix(name, earlierOne)
	e, err := core.Explain(t.Context(), core.NewEngine(core.Host{}), input, core.ExplainRequest{App: name}, nil)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	var split int64
	for _, ms := range e.WaitByCause {
		split += ms
	}
	if want := before[name].WaitMs; e.WaitMs != want || split != want {
		t.Errorf("%s waits %d ms, and the explanation splits %d into %v", name, want, e.WaitMs, e.WaitByCause)
	}
	for _, fix := range e.Fixes {
		prove(t, input, name, before, fix)
	}
	if e.Reason != nil {
		count := tally[e.Reason.Code]
		count.Explained, count.Fixed = count.Explained+1, count.Fixed+min(len(e.Fixes), 1)
		tally[e.Reason.Code] = count
		if len(e.Fixes) == 0 {
			t.Logf("no fix for %s: %v. %s", name, *e.Reason, e.Note)
		}
	}
}

// WantFixes keeps the property from holding for want of cases: three explanations in four must have a fix, for that many reasons.
func (tally Tally) WantFixes(t *testing.T, reasons int) {
	t.Helper()
	var explained, fixed int
	for _, count := range tally {
		explained, fixed, reasons = explained+count.Explained, fixed+count.Fixed, reasons-min(count.Fixed, 1)
	}
	if t.Log(tally); reasons > 0 || 4*fixed < 3*explained {
		t.Errorf("too few fixes were proposed: %d for %d explanations", fixed, explained)
	}
}

func hardship(o report.Outcome) []int64 {
	if o.State == report.Rejected || o.State == report.Failed {
		return []int64{1}
	}
	return []int64{0, o.WaitMs + 20_000*o.Preempted}
}

func prove(t *testing.T, input core.Input, name string, before map[string]report.Outcome, fix report.Fix) {
	t.Helper()
	after := outcomes(t, with(input, []byte(fix.Scenario)))
	got := after[name]
	if got.StartMs == nil || got.State == report.Accepted || got.State == report.Rejected || got.State == report.Failed || cmp.Equal(got, before[name]) {
		t.Errorf("%s\nleaves %s at %+v", fix.Message, name, got)
	}
	if diff := cmp.Diff(fix.Outcome, got); diff != "" {
		t.Errorf("%s\n(-promised +run):\n%s", fix.Message, diff)
	}
	for _, payer := range fix.Payers {
		matches := func(name string) bool { return cmp.Equal(payer.A, before[name]) && cmp.Equal(payer.B, after[name]) }
		if !matches(payer.Name) && !matches(earlierOne+payer.Name) {
			t.Errorf("%s\n%s goes from %+v to %+v, not as in %+v", fix.Message, payer.Name, before[payer.Name], after[payer.Name], payer)
		}
	}
	if len(fix.Config) == len(fix.Edits) && fix.AddNodes == 0 {
		onlyConfig, _ := json.Marshal(map[string]any{"config": fix.Config})
		if diff := cmp.Diff(after, outcomes(t, with(input, onlyConfig))); diff != "" {
			t.Errorf("%s\n(-its scenario +its config):\n%s", fix.Message, diff)
		}
	}
}

func with(input core.Input, fix []byte) core.Input {
	input.Files = append(slices.Clone(input.Files), scenario.File{Name: "fix.yaml", Data: fix})
	return input
}

func outcomes(t *testing.T, input core.Input) map[string]report.Outcome {
	t.Helper()
	input.Decisions = false
	r, err := core.Run(t.Context(), core.NewEngine(core.Host{}), input, nil)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]report.Outcome{}
	for _, a := range r.Apps {
		all[a.Name] = report.Outcome{State: a.State, StartMs: a.StartMs, FinishMs: a.FinishMs, WaitMs: a.WaitMs, Pending: a.Pending, Preempted: a.Preempted}
	}
	for _, a := range r.Topologies {
		if earlier, reused := all[a.Name]; reused {
			all[earlierOne+a.Name] = earlier
		}
		all[a.Name] = report.Outcome{State: a.State, StartMs: a.StartMs, FinishMs: a.FinishMs, WaitMs: a.WaitMs, Pending: int64(a.Pending), Preempted: int64(a.Evictions)}
	}
	return all
}
