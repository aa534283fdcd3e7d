package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fairground-sim/fairground/build/oracle/internal/textscenario"
)

// runText checks or writes Storm's answers in the text scenarios.
func (r *runner) runText(ctx context.Context, paths []string, write bool) (bool, error) {
	if len(paths) == 0 {
		paths = []string{"build/oracle/scenarios/storm"}
	}
	return textscenario.Verify(ctx, &r.series, paths, write, func(ctx context.Context, c textscenario.Case) (string, error) {
		q, err := questionOfText(c)
		if err != nil {
			return "", err
		}
		var a answer
		err = r.storm.Ask(ctx, q, &a)
		return a.text(), err
	})
}

// questionOfText turns the scenario's times into milliseconds, the only unit that the Java program reads.
// They must be whole seconds, because the replay looks at Fairground once a second.
func questionOfText(c textscenario.Case) (question, error) {
	q := question{UntilMs: c.Until.Milliseconds()}
	if err := c.Decode(&q.Scenario); err != nil {
		return q, err
	}
	var times []*string
	for i := range q.Scenario.Topologies {
		times = append(times, &q.Scenario.Topologies[i].Submit)
	}
	for i := range q.Scenario.Events {
		times = append(times, &q.Scenario.Events[i].At)
	}
	for _, text := range times {
		span, err := time.ParseDuration(cmp.Or(*text, "0s"))
		if err != nil || span%time.Second != 0 {
			return q, fmt.Errorf("want a time in whole seconds, got %q", *text)
		}
		*text = millis(int(span.Milliseconds()))
	}
	return q, nil
}

// text writes the rejections, the evictions, each worker that stops or starts, and Storm's status of a topology that waits.
func (a *answer) text() string {
	var text strings.Builder
	var workersBefore, waitingBefore []string
	for _, m := range a.Moments {
		write := func(verb string, lines, except []string) {
			for _, line := range slices.Sorted(slices.Values(lines)) {
				if !slices.Contains(except, line) {
					fmt.Fprintf(&text, "%ds: %s%s\n", m.AtMs/1000, verb, line)
				}
			}
		}
		workers, waiting := m.workers(), m.waiting()
		write("reject ", m.Rejected, nil)
		write("", m.Evictions, nil)
		write("stop ", workersBefore, workers)
		write("start ", workers, workersBefore)
		write("", waiting, waitingBefore)
		workersBefore, waitingBefore = workers, waiting
	}
	return text.String()
}

func (m *moment) waiting() (lines []string) {
	for _, t := range m.Topologies {
		if !t.Scheduled {
			lines = append(lines, t.Name+" waits: "+strings.Join(strings.Fields(t.Status), " "))
		}
	}
	return lines
}
