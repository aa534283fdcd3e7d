package core

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fairground-sim/fairground/core/report"
)

func exampleInput(t *testing.T, name string) Input {
	t.Helper()
	all, _ := bundledExamples()
	return Input{Files: all[slices.IndexFunc(all, func(e Example) bool { return e.Name == name })].Files, Checkpoints: true}
}

// finished runs input, and returns the report and a way to ask more.
func finished(t *testing.T, input Input) (*report.Report, func(Request) *Response) {
	t.Helper()
	engine := NewEngine(Host{})
	result, err := Run(t.Context(), engine, input, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result, func(request Request) *Response {
		t.Helper()
		response, err := Send(t.Context(), engine, request)
		if err != nil {
			t.Fatal(err)
		}
		return response
	}
}

func reportAt(ask func(Request) *Response, timeMs int64) *report.Report {
	for done := ask(Request{Seek: &SeekRequest{timeMs}}).Progress.Done; !done; {
		done = ask(Request{Step: &StepRequest{}}).Progress.Done
	}
	return ask(Request{Report: &struct{}{}}).Report
}

func TestSeriesHoldSharesAndPreemptions(t *testing.T) {
	result, ask := finished(t, exampleInput(t, "fair-shares"))
	series := ask(Request{Series: &SeriesRequest{Queues: []string{"root.batch"}}}).Series
	batch, sum := series.Queues[0], int64(0)
	for i, count := range batch.Preempted {
		if sum += count; count == 0 {
			continue
		}
		queues := reportAt(ask, int64(i+1)*series.StepMs-1).Queues
		q := queues[slices.IndexFunc(queues, func(q report.Queue) bool { return q.Path == batch.Path })]
		if q.Preempted != sum || q.FairShare["memory"] != batch.FairShare[i] || q.SteadyFairShare["memory"] != batch.SteadyFairShare[i] {
			t.Fatalf("bucket %d has %d preempted and shares of %d and %d; a replay gives %+v", i, sum, batch.FairShare[i], batch.SteadyFairShare[i], q)
		}
	}
	if sum == 0 || sum > result.Summary.Preempted {
		t.Errorf("the series counts %d of %d preemptions", sum, result.Summary.Preempted)
	}
}

func TestACloseUpIsFinerAndAgreesWithTheWhole(t *testing.T) {
	_, ask := finished(t, exampleInput(t, "busy-morning"))
	stretch := CloseUpRequest{FromMs: 640_000, ToMs: 704_000}
	request := Request{Series: &SeriesRequest{FromMs: stretch.FromMs, ToMs: stretch.ToMs}}
	coarse := ask(request).Series
	for done := false; !done; {
		done = ask(Request{View: &ViewRequest{CloseUp: &stretch}}).Progress.Done
	}
	if fine := ask(request).Series; fine.StartMs != stretch.FromMs || fine.StepMs != 125 || coarse.StepMs < 1000 {
		t.Fatalf("the step went from %d to %d ms, starting at %d", coarse.StepMs, fine.StepMs, fine.StartMs)
	}
	request.Series.Buckets = len(coarse.Queues[0].Used)
	if diff := cmp.Diff(coarse, ask(request).Series, cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) < 0.02 })); diff != "" {
		t.Error(diff)
	}
}

func TestAWindowOnStormShowsTheEviction(t *testing.T) {
	_, ask := finished(t, exampleInput(t, "storm-eviction"))
	series := ask(Request{Series: &SeriesRequest{Queues: []string{"experiment"}, Resource: "cpu", FromMs: 116_000, ToMs: 124_000, Buckets: 2}}).Series
	if q := series.Queues[0]; series.StartMs != 116_000 || q.Used[0] == 0 || q.Used[1] != 0 || !slices.Equal(q.Preempted, []int64{0, 1}) {
		t.Errorf("got %+v", series)
	}
}

func TestTheTimelineAddsUpToTheReport(t *testing.T) {
	result, ask := finished(t, exampleInput(t, "busy-morning"))
	timeline := ask(Request{View: &ViewRequest{Timeline: &struct{}{}}}).Timeline
	for i, app := range result.Apps {
		byCause := map[report.ReasonCode]int64{}
		for _, wait := range timeline.Waits[i] {
			byCause[wait.Cause] += wait.ToMs - wait.FromMs
		}
		if diff := cmp.Diff(app.WaitByCause, byCause); diff != "" {
			t.Errorf("%s: %s", app.Name, diff)
		}
	}
	// The last query arrives at 12m 50s.
	if timeline.BusiestMs < 720_000 || timeline.BusiestMs > 900_000 {
		t.Errorf("the busiest moment is %d", timeline.BusiestMs)
	}
}

func TestWhatIsStrandedDependsOnTheCalculator(t *testing.T) {
	const rest = `
nodes: [{name: n, resources: {memory: 16Gi, vcores: 5}}]
apps: [{name: a, am: {memory: 1Gi}, tasks: [{name: t, count: 2, resources: {memory: 2Gi, vcores: 2}, duration: forever}]}]`
	for calculator, want := range map[string]map[string]report.Resources{
		"Default":  {},
		"Dominant": {"n": {"memory": 11264, "vcores": 0}},
	} {
		_, ask := finished(t, textInput(oneQueue+"  yarn.scheduler.capacity.resource-calculator: org.apache.hadoop.yarn.util.resource."+calculator+"ResourceCalculator"+rest))
		got := ask(Request{View: &ViewRequest{Occupancy: &OccupancyRequest{Node: "n"}}}).Occupancy
		if diff := cmp.Diff(want, got.Stranded); diff != "" {
			t.Errorf("%s: %s", calculator, diff)
		}
		if len(got.Containers) != 3 || !got.Containers[0].AM || got.Containers[2].Stage != "t" {
			t.Errorf("%s: the containers are %+v", calculator, got.Containers)
		}
	}
}

func TestSeekingOnwardGivesWhatAFreshReplayDoes(t *testing.T) {
	const moments = 5
	all, _ := bundledExamples()
	for _, example := range all {
		result, ask := finished(t, Input{Files: example.Files, Checkpoints: true})
		var onward []*report.Report
		for i := range int64(moments) {
			onward = append(onward, reportAt(ask, result.TimeMs*i/moments+i))
		}
		for _, got := range slices.Backward(onward[:moments-1]) {
			if diff := cmp.Diff(reportAt(ask, got.TimeMs), got); diff != "" {
				t.Fatalf("%s at %d ms: %s", example.Name, got.TimeMs, diff)
			}
		}
	}
}

func TestAQueueThatHasGoneStillHasItsSeries(t *testing.T) {
	_, ask := finished(t, exampleInput(t, "fair-shares"))
	departed := ask(Request{View: &ViewRequest{Timeline: &struct{}{}}}).Timeline.Departed
	if !slices.Equal(departed, []string{"root.users.ana", "root.users.ben"}) {
		t.Fatalf("got %v", departed)
	}
	if used := ask(Request{Series: &SeriesRequest{Queues: departed}}).Series.Queues[0].Used; slices.Max(used) == 0 {
		t.Error("ana's queue used nothing")
	}
}
