package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/scenario"
)

// These runs have an end time, because a borrowing app and a plan can preempt each other for days.
func TestThePlanFollowerGivesOneReportWhateverIsSkippedOrResumed(t *testing.T) {
	const seeds, midwayMs = 40, 45_000
	for _, s := range suites {
		checked := 0
		for seed := uint64(firstPropertySeed); seed < firstPropertySeed+seeds && strings.HasSuffix(s.name, "plans"); seed++ {
			q, _ := s.question(seed, "")
			input := core.Input{Files: []scenario.File{{Name: "scenario.json", Data: q.Scenario.JSON()}}, Until: spec.Duration(q.UntilMs).String(), Checkpoints: true}
			if _, err := core.Send(t.Context(), core.NewEngine(core.Host{}), core.Request{Load: &input}); err != nil {
				continue
			}
			checked++
			t.Run(fmt.Sprintf("%s-%d", s.name, seed), func(t *testing.T) {
				skipping := play(t, input)
				input.EveryHeartbeat = true
				if diff := cmp.Diff(play(t, input).report, skipping.report); diff != "" {
					t.Errorf("(-every heartbeat +skipping):\n%s", diff)
				}
				input.EveryHeartbeat, input.Until = false, spec.Duration(midwayMs).String()
				skipping.send(t, core.Request{Seek: &core.SeekRequest{TimeMs: midwayMs}})
				skipping.finish(t)
				if diff := cmp.Diff(play(t, input).report, skipping.report); diff != "" {
					t.Errorf("(-straight +resumed):\n%s", diff)
				}
			})
		}
		if strings.HasSuffix(s.name, "plans") && checked < seeds*3/4 {
			t.Errorf("only %d of the %s scenarios could be loaded", checked, s.name)
		}
	}
}
