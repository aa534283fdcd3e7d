package core

import (
	"testing"

	"github.com/fairground-sim/fairground/core/report"
)

func TestTurnaroundRunsFromSubmissionToTheEnd(t *testing.T) {
	r := mustRun(t, withApps("", "", quickApp+", {name: slow, user: ben, queue: b, submit: 1m, tasks: {duration: 1h}}", ""))
	quick, slow := *r.Apps[0].FinishMs, *r.Apps[1].FinishMs-60_000
	only := report.Waits{P50: slow, P95: slow, Max: slow}
	if r.Apps[0].TurnaroundMs != quick || r.Apps[1].TurnaroundMs != slow || r.Summary.TurnaroundMs != (report.Waits{P50: quick, P95: slow, Max: slow}) ||
		r.Queues[2].TurnaroundMs != only || r.Users[1].TurnaroundMs != only {
		t.Errorf("got %+v, %+v and %+v", r.Apps, r.Summary, r.Users)
	}
}

func TestAppsThatDidNotFinishDoNotLowerTurnaround(t *testing.T) {
	for _, others := range []string{"submit: 9m59s", "lifetime: 1s"} {
		r := mustRun(t, withApps("", "10m", quickApp+", {name: x, count: 3, queue: b, tasks: {duration: 5h}, "+others+"}", ""))
		if want := r.Apps[0].TurnaroundMs; r.Summary.TurnaroundMs.P50 != want || Measure(r)[""]["turnaroundP50"] != float64(want) {
			t.Errorf("%s: got %+v, want a p50 of %d", others, r.Summary.TurnaroundMs, want)
		}
	}
}

func TestAReportWithNoTurnaroundIsABaseline(t *testing.T) {
	input := withApps("", "", quickApp, "expect: [{metric: turnaroundP95, maxIncrease: 0s}]")
	old := mustRun(t, input)
	want := float64(old.Apps[0].TurnaroundMs)
	old.Apps[0].TurnaroundMs, old.Summary.TurnaroundMs = 0, report.Waits{}
	c, err := Compare(t.Context(), NewEngine(Host{}), CompareRequest{Baseline: old}, input, nil)
	if err != nil || !c.Passed || c.Apps[0].TurnaroundMs != (report.Change{A: want, B: want}) {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestAComparisonListsEveryApp(t *testing.T) {
	const apps = quickApp + ", {name: first, queue: b}, {name: next, queue: a, after: first}"
	var got []string
	for _, app := range mustCompare(t, withApps("", "", apps, ""), withApps("root.b.state=STOPPED", "", apps, "")).Apps {
		got = append(got, app.Name+" "+string(app.B.State)+": "+app.Message)
	}
	wantStarts(t, got, "quick finished: fares the same", "first rejected: is rejected", "next unsubmitted: is not submitted")
}

func TestAnAppWithNoTasksWaitsUntilItsAMStarts(t *testing.T) {
	const idle = "{name: idle, count: 2, queue: a, tasks: {count: 0, delay: 1h, duration: 0s}}"
	r := mustRun(t, withApps("root.a.max-parallel-apps=1", "", idle, ""))
	for _, app := range r.Apps {
		if app.WaitMs != *app.StartMs || app.Unstarted {
			t.Errorf("got %+v", app)
		}
	}
	if r.Apps[1].WaitByCause[report.MaxRunningApps] < 3_600_000 {
		t.Errorf("got %+v", r.Apps[1])
	}
}
