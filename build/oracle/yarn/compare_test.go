package main

import (
	"slices"
	"testing"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
	"github.com/fairground-sim/fairground/core/report"
)

const twoQueues = `
version: 1
scheduler: capacity
config:
  yarn.scheduler.capacity.root.queues: a,b
  yarn.scheduler.capacity.root.a.capacity: 25
  yarn.scheduler.capacity.root.b.capacity: 75
nodes: [{name: n, count: 2, resources: {memory: 8Gi}}]
apps: [{name: x, queue: a, tasks: [{count: 2, duration: 3s}]}]
`

// Each case spoils a copy of Fairground's own answer, and the comparison must notice.
func TestCompareNoticesEachKindOfDifference(t *testing.T) {
	scenario, err := spec.Parse([]byte(twoQueues))
	if err != nil {
		t.Fatal(err)
	}
	q := question{Scenario: scenario, UntilMs: 20_000}
	for _, c := range []struct {
		name               string
		spoil              func(*answer)
		exactly, byHolding aspect
	}{
		{"nothing", func(*answer) {}, "", ""},
		{"verdict", func(a *answer) { a.Refusal = "no" }, inVerdict, inVerdict},
		{"node", func(a *answer) { a.Decisions[2].Node = "other" }, inDecisions, ""},
		{"size", func(a *answer) { a.Decisions[2].Resources = report.Resources{"memory": 1024} }, inDecisions, ""},
		{"time", func(a *answer) { a.Decisions[2].TimeMs++ }, inDecisions, inHoldings},
		{"queue", func(a *answer) { a.Decisions[2].Queue = "root.b" }, inDecisions, inHoldings},
		{"killed", func(a *answer) { a.Decisions[4].Kind = report.Preempt }, inDecisions, inHoldings},
		{"missing end", func(a *answer) { a.Decisions = a.Decisions[:len(a.Decisions)-1] }, inDecisions, ""},
		{"quota", func(a *answer) { a.Snapshots[0].Queues["root.a"]["guaranteed"]["memory"]++ }, inFigures, inFigures},
		{"queue gone", func(a *answer) { delete(a.Snapshots[0].Queues, "root.b") }, inFigures, inFigures},
	} {
		for byHoldings, expected := range map[bool]aspect{false: c.exactly, true: c.byHolding} {
			own := runTwin(t.Context(), q, false)
			queues, err := own.figuresAt(t.Context(), 0)
			if err != nil {
				t.Fatal(err)
			}
			want := &answer{Decisions: slices.Clone(own.Decisions), Snapshots: []snapshot{{0, queues}}}
			c.spoil(want)
			var found aspect
			if d := compare(t.Context(), q, want, runTwin(t.Context(), q, false), byHoldings); d != nil {
				found = d.aspect
			}
			if found != expected {
				t.Errorf("%s, by holdings %t: found %q, want %q", c.name, byHoldings, found, expected)
			}
		}
	}
}
