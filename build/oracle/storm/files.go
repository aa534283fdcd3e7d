package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// compareFiles submits each argument, a Flux file joined to its includes by commas, to four nodes of 400 CPU and 8 GiB.
func (r *runner) compareFiles(ctx context.Context, args []string) (passed bool, err error) {
	passed = true
	for _, arg := range args {
		q := question{Scenario: spec{Scheduler: "storm"}, Flux: [][]fluxFile{nil}}
		for i := range 4 {
			q.Scenario.Nodes = append(q.Scenario.Nodes, node{Name: fmt.Sprint("node-", i), Resources: map[string]int{"cpu": 400, "memory": 8192}})
		}
		for name := range strings.SplitSeq(arg, ",") {
			text, err := os.ReadFile(name)
			if err != nil {
				return false, err
			}
			q.Flux[0] = append(q.Flux[0], fluxFile{filepath.Base(name), string(text)})
		}
		_, err := r.series.Run(ctx, arg, func(ctx context.Context) error {
			var want answer
			if err := r.storm.Ask(ctx, q, &want); err != nil {
				return err
			}
			agrees, summary := want.verdictOn(askTwin(ctx, q, want.times()))
			fmt.Printf("%s: %s\n", arg, summary)
			passed = passed && agrees
			return nil
		})
		if err != nil {
			return false, err
		}
	}
	return passed && r.series.Exceeded == 0, nil
}

// verdictOn compares Fairground's answer to files, or its refusal of them, with Storm's.
func (a *answer) verdictOn(got *answer, refusal error) (agrees bool, summary string) {
	switch {
	case a.Refusal != "" && refusal != nil:
		return true, fmt.Sprintf("both refuse it\n  Flux:       %s\n  Fairground: %v", a.Refusal, refusal)
	case a.Refusal != "":
		return false, "only Flux refuses it: " + a.Refusal
	case refusal != nil:
		return false, "only Fairground refuses it: " + refusal.Error()
	}
	if differs := difference(a.transcript(true), got.transcript(true)); differs != "" {
		return false, "differs:\n" + differs
	}
	executors, _ := a.totals()
	return true, fmt.Sprintf("agrees, with %d executors placed", executors)
}
