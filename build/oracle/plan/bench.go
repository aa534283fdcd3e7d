package main

import (
	"context"
	"fmt"
	"time"

	"github.com/fairground-sim/fairground/build/oracle/internal/jvm"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// week books that many pipelines over seven days of 200 nodes, with YARN's default agent and policy.
func week(count int) question {
	d := newDraft(1)
	d.stepMs = 60_000
	d.Nodes = []scenario.NodeGroup{{Name: "node", Count: new(200), Resources: d.size(65536, 32, 0)}}
	for i := range count {
		r := scenario.Reservation{
			Name: fmt.Sprint("r", i), User: fmt.Sprint("user", d.IntN(50)), Queue: "root.plan",
			Arrival: d.steps(1, 7*24*60), Order: pick(d, scenario.AllStages, scenario.Ordered),
		}
		r.Deadline = r.Arrival + d.steps(0, 240)
		for range d.between(1, 3) {
			gang := pick(d, 1, 5, 10)
			stage := scenario.ReservedStage{Count: new(gang * d.between(1, 25)), Gang: &gang, Resources: d.size(pick(d, 2048, 4096), 1, 0), Duration: d.steps(5, 60)}
			r.Stages, r.Deadline = append(r.Stages, stage), r.Deadline+stage.Duration
		}
		d.Reservations = append(d.Reservations, r)
	}
	return ask(&d.Scenario, 0)
}

// benchmark times all of Fairground's run, reading and reporting included, against Hadoop's agent alone.
func benchmark(ctx context.Context, hadoop *jvm.Program, count int) (agreed bool, err error) {
	q := week(count)
	began := time.Now()
	got, _, err := runTwin(ctx, q)
	took := time.Since(began)
	if err != nil {
		return false, err
	}
	var want answer
	hadoop.Fresh = true
	if err := hadoop.Ask(ctx, q, &want); err != nil {
		return false, err
	}
	accepted := 0
	for _, d := range want.Decisions {
		if d.Kind == report.Book {
			accepted++
		}
	}
	fmt.Printf("%d reservations, %d accepted: Fairground's whole run %v, Hadoop's agent %v\n",
		count, accepted, took.Round(time.Millisecond), time.Duration(want.AgentNanos).Round(time.Millisecond))
	d := difference(want.Decisions, got)
	if d != "" {
		fmt.Println("they differ:", d)
	}
	return d == "", nil
}
