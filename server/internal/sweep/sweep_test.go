package sweep_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/sweep"
)

func expand(t *testing.T, grid sweep.Grid) (*sweep.Layout, []core.Input) {
	t.Helper()
	layout, inputs, err := grid.Expand(core.Input{}, sweep.Ranking{}, aligned)
	if err != nil {
		t.Fatal(err)
	}
	return layout, inputs
}

func result(passed bool, waitMs, failed float64) sweep.Result {
	return sweep.Result{Digest: "d", Passed: passed, Summary: sweep.Summary{Figures: map[string]map[string]float64{"": {"waitP95": waitMs, "failed": failed}}}}
}

func TestEveryCombinationRunsWithEverySeed(t *testing.T) {
	layout, inputs := expand(t, sweep.Grid{Settings: []string{`k=1, "[a=1,b=2]"`, "k=x"}, Nodes: []int{5, 6}, Seeds: "3,1-3"})
	if got := fmt.Sprint(layout.Axes, layout.Rows, layout.Seeds); got != "[k nodes] [[1 5] [1 6] [[a=1,b=2] 5] [[a=1,b=2] 6] [x 5] [x 6]] [1 2 3]" {
		t.Errorf("the layout is %s", got)
	}
	if in := sweep.AsFiles(inputs)[10]; len(inputs) != 18 || in.Nodes != 6 || string(in.Files[0].Data) != `{"version":1,"seed":2,"config":{"k":"[a=1,b=2]"}}` {
		t.Errorf("of %d inputs, one has %d nodes and %s", len(inputs), in.Nodes, in.Files[0].Data)
	}
}

func TestBadGridsAreRefused(t *testing.T) {
	for want, grid := range map[string]sweep.Grid{
		"NAME=VALUE": {Settings: []string{"k"}}, "double quotes": {Settings: []string{"k=[a=1,b=2]"}}, "at least 1": {Nodes: []int{0}},
		"from 1": {Seeds: "0-3"}, "more than 10000": {Seeds: "1-99999999999"},
	} {
		if _, _, err := grid.Expand(core.Input{}, sweep.Ranking{}, aligned); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestIntervalsAreStudents(t *testing.T) {
	// The sample 1..n has a variance of n(n+1)/12. The quantiles are those of the printed tables.
	for n, quantile := range map[int]float64{2: 12.706, 5: 2.776, 30: 2.045} {
		layout, _ := expand(t, sweep.Grid{Seeds: fmt.Sprint("1-", n)})
		var results []sweep.Result
		for i := range n {
			results = append(results, result(true, float64(i+1), 0))
		}
		table, _ := layout.Rank(results, sweep.Ranking{})
		e, mean, margin := table.Rows[0].Metrics["waitP95"], float64(n+1)/2, quantile*math.Sqrt(float64(n+1)/12)
		if e.Mean != mean || math.Abs(*e.High-mean-margin) > 1e-3 || math.Abs(mean-*e.Low-margin) > 1e-3 {
			t.Errorf("%d seeds give %v from %v to %v, want a margin of %v", n, e.Mean, *e.Low, *e.High, margin)
		}
	}
}

func TestARowCannotWinByRefusingAppsOrMissingExpectations(t *testing.T) {
	layout, _ := expand(t, sweep.Grid{Settings: []string{"k=unfinished,misses,refuses,slow,fast,tied"}})
	table, _ := layout.Rank([]sweep.Result{{}, result(false, 0, 0), result(true, 1, 2), result(true, 9, 0), result(true, 5, 0), result(true, 5, 0)}, sweep.Ranking{})
	var got string
	for _, row := range table.Rows {
		got += fmt.Sprint(row.Rank, row.Values)
	}
	if got != "1 [fast]1 [tied]3 [slow]4 [refuses]5 [misses]0 [unfinished]" {
		t.Errorf("the order is %s", got)
	}
}

func aligned(core.AlignRequest) (*report.Alignment, error) { return &report.Alignment{}, nil }

func TestARowCannotWinByLeavingAppsUnfinished(t *testing.T) {
	timed := func(turnaroundMs, unfinished float64, unsubmitted int) sweep.Result {
		figures := map[string]map[string]float64{"": {"turnaroundP95": turnaroundMs, "unfinished": unfinished}}
		return sweep.Result{Digest: "d", Passed: true, Summary: sweep.Summary{Figures: figures, Scheduler: "fair", Unsubmitted: unsubmitted}}
	}
	layout, _ := expand(t, sweep.Grid{Settings: []string{"k=running,behind,done"}})
	table, err := layout.Rank([]sweep.Result{timed(1, 1, 0), timed(1, 0, 2), timed(9, 0, 0)}, sweep.Ranking{})
	if got := fmt.Sprint(table.Rows[0].Values, table.Rows[1].Values); err != nil || got != "[done] [running]" {
		t.Errorf("the order is %s, %v", got, err)
	}
}

func TestRunsWithNoTurnaroundAreRankedByWait(t *testing.T) {
	layout, _ := expand(t, sweep.Grid{})
	stored, storm := result(true, 5, 0), result(true, 5, 0)
	storm.Scheduler = "storm"
	for _, run := range []sweep.Result{stored, storm} {
		if table, err := layout.Rank([]sweep.Result{run}, sweep.Ranking{}); err != nil || table.Ranking.Metric != "waitP95" || table.Rows[0].Rank != 1 {
			t.Errorf("got %+v, %v", table, err)
		}
	}
	if _, err := layout.Rank([]sweep.Result{stored}, sweep.Ranking{Metric: "turnaroundMax"}); err == nil {
		t.Error("a stored sweep was ranked by a figure that it lacks")
	}
}
