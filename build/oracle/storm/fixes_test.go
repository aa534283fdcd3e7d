package main

import (
	"fmt"
	"testing"

	"github.com/fairground-sim/fairground/build/oracle/internal/proof"
	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
)

func TestEachProposedFixLetsTheTopologyRun(t *testing.T) {
	tally := proof.Tally{}
	eachScenario(t, func(seed uint64, q question, _ *report.Report) {
		// An explanation takes dozens of runs.
		if seed%3 != 1 {
			return
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			if _, err := core.Check(t.Context(), core.NewEngine(core.Host{}), core.CheckRequest{Input: q.input()}); err != nil {
				t.Errorf("check refuses what runs: %v", err)
			}
			tally.Explain(t, q.input())
		})
	})
	tally.WantFixes(t, 7)
}
