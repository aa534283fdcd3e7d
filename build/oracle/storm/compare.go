package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// answer is what one side did.
type answer struct {
	Moments []moment `json:"moments"`
	// Refusal says why Flux refused a file.
	Refusal string `json:"refusal"`
	// SchedulingSeconds is the time that Storm spent in its scheduler.
	SchedulingSeconds float64 `json:"schedulingSeconds"`
}

// moment is the state after all that happens in one millisecond.
type moment struct {
	AtMs       int64             `json:"atMs"`
	Rejected   []string          `json:"rejected"`
	Evictions  []string          `json:"evictions"`
	Topologies []report.Topology `json:"topologies"`
	Nodes      []report.Node     `json:"nodes"`
	Users      []report.User     `json:"users"`
}

// decisions lists the rejections, the evictions, and each executor's node and port.
func (m *moment) decisions() []string {
	lines := slices.Clone(m.Evictions)
	for _, name := range m.Rejected {
		lines = append(lines, name+" is rejected")
	}
	return slices.Sorted(slices.Values(append(lines, m.workers()...)))
}

// workers lists each worker with its executors and their ranges of tasks.
func (m *moment) workers() (lines []string) {
	for _, t := range m.Topologies {
		for _, w := range t.Workers {
			var executors []string
			for _, e := range slices.SortedFunc(slices.Values(w.Executors), func(a, b report.Executor) int { return a.FirstTask - b.FirstTask }) {
				executors = append(executors, fmt.Sprintf("%s[%d-%d]", e.Component, e.FirstTask, e.LastTask))
			}
			lines = append(lines, fmt.Sprintf("%s on %s:%d: %s", t.Name, w.Node, w.Port, strings.Join(executors, " ")))
		}
	}
	return lines
}

// figures lists the ids, the statuses and the amounts.
func (m *moment) figures() (lines []string) {
	whole := func(a report.Amounts) report.Amounts {
		a.Generic = maps.Clone(a.Generic)
		maps.DeleteFunc(a.Generic, func(_ string, amount float64) bool { return amount == 0 })
		return a
	}
	for _, t := range m.Topologies {
		lines = append(lines,
			fmt.Sprintf("%s: scheduled %t, status %q", t.ID, t.Scheduled, t.Status),
			fmt.Sprintf("%s: %d executors, slot memory %v, requested %v, assigned %v", t.ID, t.Executors, t.SlotMemory, whole(t.Requested), whole(t.Assigned)))
		for _, w := range t.Workers {
			a := w.Assigned
			lines = append(lines, fmt.Sprintf("%s:%d is charged %v", w.Node, w.Port, []float64{a.CPU, a.OnHeap, a.OffHeap, a.SharedOnHeap, a.SharedOffHeap}))
		}
	}
	for _, n := range m.Nodes {
		lines = append(lines, fmt.Sprintf("%s is charged %v %v", n.Name, []float64{n.Assigned.CPU, n.Assigned.OnHeap, n.Assigned.OffHeap}, whole(*n.Assigned).Generic))
	}
	for _, u := range m.Users {
		// Fairground goes on listing a user whose topologies have gone.
		amounts := [4]float64{u.Requested.CPU, u.Requested.OnHeap + u.Requested.OffHeap, u.Assigned.CPU, u.Assigned.OnHeap + u.Assigned.OffHeap}
		if amounts != [4]float64{} {
			lines = append(lines, fmt.Sprintf("%s asks for %v and has %v", u.Name, amounts[:2], amounts[2:]))
		}
	}
	return slices.Sorted(slices.Values(lines))
}

// transcript is what is compared: the lines that each moment adds and removes.
func (a *answer) transcript(withFigures bool) (lines []string) {
	var before []string
	for _, m := range a.Moments {
		now := m.decisions()
		if withFigures {
			now = slices.Sorted(slices.Values(append(now, m.figures()...)))
		}
		for _, line := range before {
			if _, stays := slices.BinarySearch(now, line); !stays {
				lines = append(lines, fmt.Sprintf("%dms - %s", m.AtMs, line))
			}
		}
		for _, line := range now {
			if _, old := slices.BinarySearch(before, line); !old {
				lines = append(lines, fmt.Sprintf("%dms + %s", m.AtMs, line))
			}
		}
		before = now
	}
	return lines
}

// difference describes the first line in which two transcripts differ. It is empty if none does.
func difference(storm, twin []string) string {
	storm, twin = append(slices.Clip(storm), "(the end)"), append(slices.Clip(twin), "(the end)")
	for i := range min(len(storm), len(twin)) {
		if storm[i] != twin[i] {
			return "  Storm:      " + storm[i] + "\n  Fairground: " + twin[i]
		}
	}
	return ""
}

func (a *answer) times() (times []int64) {
	for _, m := range a.Moments {
		times = append(times, m.AtMs)
	}
	return times
}

func (q question) input() core.Input {
	var files []scenario.File
	for _, f := range slices.Concat(q.Flux...) {
		files = append(files, scenario.File{Name: f.Name, Data: []byte(f.Text)})
	}
	return core.Input{Files: append(files, scenario.File{Name: "scenario.json", Data: q.Scenario.file()}), Until: millis(int(q.UntilMs)), Decisions: true}
}

func askTwin(ctx context.Context, q question, times []int64) (*answer, error) {
	return runTwin(ctx, q.input(), times)
}

// runTwin runs Fairground to the end, and then takes it back to each of the times.
func runTwin(ctx context.Context, input core.Input, times []int64) (*answer, error) {
	engine := core.NewEngine(core.Host{})
	input.Checkpoints = true
	var decisions []report.Decision
	if _, err := core.Run(ctx, engine, input, func(p core.Progress) { decisions = append(decisions, p.Decisions...) }); err != nil {
		return nil, err
	}
	var a answer
	for _, atMs := range times {
		if _, err := core.Send(ctx, engine, core.Request{Seek: &core.SeekRequest{TimeMs: atMs}}); err != nil {
			return nil, err
		}
		r, err := core.Finish(ctx, engine, nil)
		if err != nil {
			return nil, err
		}
		a.Moments = append(a.Moments, momentOf(r, decisions))
	}
	return &a, nil
}

func momentOf(r *report.Report, decisions []report.Decision) moment {
	m := moment{AtMs: r.TimeMs, Nodes: r.Nodes, Users: r.Users}
	m.Topologies = slices.DeleteFunc(r.Topologies, func(t report.Topology) bool { return t.State == report.Rejected || t.State == report.Killed })
	for _, d := range decisions {
		if d.TimeMs == m.AtMs && d.Kind == report.Evict {
			m.Evictions = append(m.Evictions, d.By+" evicts "+d.App)
		} else if d.TimeMs == m.AtMs && d.Kind == report.Reject {
			m.Rejected = append(m.Rejected, d.App)
		}
	}
	return m
}
