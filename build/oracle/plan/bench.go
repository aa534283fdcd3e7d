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
	b := newBuilder(1)
	b.stepMs = 60_000
	b.Nodes = []scenario.NodeGroup{{Name: "node", Count: new(200), Resources: b.size(65536, 32, 0)}}
	for i := range count {
		r := scenario.Reservation{
			Name: fmt.Sprint("r", i), User: fmt.Sprint("user", b.IntN(50)), Queue: "root.plan",
			Arrival: b.steps(1, 7*24*60), Order: pick(b, scenario.AllStages, scenario.Ordered),
		}
		r.Deadline = r.Arrival + b.steps(0, 240)
		for range b.between(1, 3) {
			gang := pick(b, 1, 5, 10)
			stage := scenario.ReservedStage{Count: new(gang * b.between(1, 25)), Gang: &gang, Resources: b.size(pick(b, 2048, 4096), 1, 0), Duration: b.steps(5, 60)}
			r.Stages, r.Deadline = append(r.Stages, stage), r.Deadline+stage.Duration
		}
		b.Reservations = append(b.Reservations, r)
	}
	return ask(&b.Scenario, 0)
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
	for _, b := range want.Decisions {
		if b.Kind == report.Book {
			accepted++
		}
	}
	fmt.Printf("%d reservations, %d accepted: Fairground's whole run %v, Hadoop's agent %v\n",
		count, accepted, took.Round(time.Millisecond), time.Duration(want.AgentNanos).Round(time.Millisecond))
	b := difference(want.Decisions, got)
	if b != "" {
		fmt.Println("they differ:", b)
	}
	return b == "", nil
}
