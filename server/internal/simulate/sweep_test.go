package simulate

import (
	"context"
	"errors"
	"testing"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/sweep"
)

// tenAlike all start at once under the fair policy, and all finish sooner under fifo.
const tenAlike = `config: {yarn.scheduler.capacity.root.queues: q, yarn.scheduler.capacity.root.q.capacity: 100, yarn.scheduler.capacity.maximum-am-resource-percent: 0.5}
nodes: [{name: w, count: 2, resources: {memory: 32Gi, vcores: 32}}]
apps: [{name: a, count: 10, every: 1s, queue: q, tasks: {count: 300, duration: 30s}}]`

func sweepPolicies(ctx context.Context, t *testing.T, onRun func(ended, total int)) (*sweep.Table, error) {
	t.Helper()
	grid := sweep.Grid{Settings: []string{"yarn.scheduler.capacity.root.q.ordering-policy=fair,fifo"}}
	local := Local{Engine: engine.NativeKind.OpenWith(engine.Limits{})}
	layout, inputs, err := grid.Expand(core.Input{Files: []scenario.File{{Name: "s.yaml", Data: []byte(tenAlike)}}}, sweep.Ranking{}, func(request core.AlignRequest) (*report.Alignment, error) {
		return local.Align(ctx, request)
	})
	if err != nil {
		t.Fatal(err)
	}
	results, ended := local.Sweep(ctx, inputs, 1, onRun)
	table, err := layout.Rank(results, sweep.Ranking{})
	if err != nil {
		t.Fatal(err)
	}
	return table, ended
}

func TestASweepRanksByTurnaround(t *testing.T) {
	table, err := sweepPolicies(t.Context(), t, func(int, int) {})
	if first, second := table.Rows[0], table.Rows[1]; err != nil || first.Values[0] != "fifo" || second.Rank != 2 {
		t.Errorf("got %+v, %v", table, err)
	}
}

func TestAnInterruptedSweepKeepsItsResults(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	table, err := sweepPolicies(ctx, t, func(int, int) { interrupt() })
	if done, left := table.Rows[0], table.Rows[1]; !errors.Is(err, context.Canceled) || done.Rank != 1 || left.Runs != 0 || left.Error != nil {
		t.Errorf("got %+v, %v", table, err)
	}
}
