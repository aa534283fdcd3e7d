package main

import (
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
)

// eachScenario draws seeds that the recordings do not have.
func eachScenario(t *testing.T, check func(seed uint64, q question, r *report.Report)) {
	for seed := uint64(10_001); seed <= 10_150; seed++ {
		q := generate(seed, seed%5 == 0)
		r, err := core.Run(t.Context(), core.NewEngine(core.Host{}), q.input(), nil)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		check(seed, q, r)
	}
}

func TestSkippedRoundsAndTheSizeOfStepsChangeNothing(t *testing.T) {
	eachScenario(t, func(seed uint64, q question, want *report.Report) {
		engine, input := core.NewEngine(core.Host{}), q.input()
		input.EveryHeartbeat = true
		response, err := core.Send(t.Context(), engine, core.Request{Load: &input})
		for err == nil && !response.Progress.Done {
			response, err = core.Send(t.Context(), engine, core.Request{Step: &core.StepRequest{Work: 1}})
		}
		if err != nil || response.Progress.Skipped > 0 {
			t.Fatalf("seed %d: %v, %+v", seed, err, response)
		}
		if got, err := core.Finish(t.Context(), engine, nil); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d: %v %s", seed, err, cmp.Diff(want, got))
		}
	})
}

func TestNothingIsOvercommittedOrPlacedTwice(t *testing.T) {
	type slot struct {
		node string
		port int
	}
	eachScenario(t, func(seed uint64, _ question, r *report.Report) {
		slots, cpu := map[slot]bool{}, 0.0
		for _, topology := range r.Topologies {
			tasks, placed := map[int]bool{}, 0
			for _, w := range topology.Workers {
				if slots[slot{w.Node, w.Port}] {
					t.Errorf("seed %d: %s:%d has two workers", seed, w.Node, w.Port)
				}
				slots[slot{w.Node, w.Port}], placed = true, placed+len(w.Executors)
				for _, e := range w.Executors {
					tasks[e.FirstTask] = true
				}
			}
			alive := topology.State == report.Running || topology.State == report.Accepted
			if len(tasks) != placed || alive && placed+topology.Pending != topology.Executors || !alive && placed > 0 {
				t.Errorf("seed %d: %s has %d placed, %d distinct and %d pending of %d", seed, topology.Name, placed, len(tasks), topology.Pending, topology.Executors)
			}
			cpu += topology.Assigned.CPU
		}
		for _, n := range r.Nodes {
			for name, used := range n.Used {
				if used > n.Capacity[name] || n.Containers > n.Slots {
					t.Errorf("seed %d: %s holds %v in %d workers", seed, n.Name, n.Used, n.Containers)
				}
			}
			cpu -= n.Assigned.CPU
		}
		if max(cpu, -cpu) > 1e-3 {
			t.Errorf("seed %d: the topologies hold %v more CPU than the nodes give", seed, cpu)
		}
	})
}

func TestEachUnscheduledTopologySaysWhatRanOut(t *testing.T) {
	figureless := map[report.ReasonCode]bool{report.NoSpout: true, report.BadStrategy: true, report.NextRound: true, report.KilledByEvent: true}
	eachScenario(t, func(seed uint64, _ question, r *report.Report) {
		for _, topology := range r.Topologies {
			if topology.Scheduled != (topology.Reason == nil) || !topology.Scheduled && figureless[topology.Reason.Code] != (len(topology.Shortfalls) == 0) {
				t.Errorf("seed %d: %s has the reason %v and the shortfalls %v", seed, topology.Name, topology.Reason, topology.Shortfalls)
			}
			for _, s := range topology.Shortfalls {
				if s.Short <= 0 || s.Needed <= s.Available {
					t.Errorf("seed %d: %s is short of nothing: %v, %v", seed, topology.Name, s, topology.Reason)
				}
			}
		}
	})
}
