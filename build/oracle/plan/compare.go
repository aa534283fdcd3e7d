package main

import (
	"context"
	"fmt"
	"maps"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// question and answer have the fields of Question.java and Answer.java that a plan needs.
type question struct {
	Scenario json.RawMessage `json:"scenario"`
	UntilMs  int64           `json:"untilMs"`
	PlanOnly bool            `json:"planOnly"`
}

type answer struct {
	Decisions []report.Decision `json:"decisions"`
	Notes     []struct {
		TimeMs int64  `json:"timeMs"`
		Text   string `json:"text"`
	} `json:"notes,omitempty"`
	AgentNanos int64 `json:"agentNanos,omitempty"`
}

func ask(sc *scenario.Scenario, untilMs int64) question {
	text, err := json.Marshal(sc)
	if err != nil {
		panic(err) // A scenario always encodes.
	}
	return question{Scenario: text, UntilMs: untilMs, PlanOnly: true}
}

func runTwin(ctx context.Context, q question) (decisions []report.Decision, end *report.Report, err error) {
	input := core.Input{Files: []scenario.File{{Name: "scenario.json", Data: q.Scenario}}, Until: scenario.Duration(q.UntilMs).String(), Decisions: true}
	end, err = core.Run(ctx, core.NewEngine(core.Host{}), input, func(p core.Progress) { decisions = append(decisions, p.Decisions...) })
	return decisions, end, err
}

// difference describes the first decision that differs, if any does.
func difference(want, got []report.Decision) string {
	for i := range max(len(want), len(got)) {
		if a, b := describe(want, i), describe(got, i); a != b {
			return fmt.Sprintf("Hadoop: %.400s | Fairground: %.400s", a, b)
		}
	}
	return ""
}

func describe(decisions []report.Decision, i int) string {
	if i >= len(decisions) {
		return "nothing more"
	}
	d := decisions[i]
	text := fmt.Sprint(d.TimeMs, " ", d.Kind, " ", d.App)
	for _, each := range d.Allocations {
		amounts := maps.Clone(each.Resources)
		maps.DeleteFunc(amounts, func(_ string, amount int64) bool { return amount == 0 })
		text += fmt.Sprint(" ", each.Interval, amounts)
	}
	return text
}
