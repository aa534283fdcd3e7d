package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
	"github.com/fairground-sim/fairground/core/report"
)

// aspect is the kind of thing in which the two sides differ.
type aspect string

const (
	inFault     aspect = "fault"
	inVerdict   aspect = "verdict"
	inDecisions aspect = "decision"
	inHoldings  aspect = "holdings"
	inFigures   aspect = "figures"
)

type difference struct {
	aspect aspect
	timeMs int64
	// hadoop and fairground say what each side did.
	hadoop, fairground string
	// before lists the last decisions on which they agreed.
	before []report.Decision
}

func (d *difference) String() string {
	return fmt.Sprintf("%s at %d ms: Hadoop: %s | Fairground: %s", d.aspect, d.timeMs, d.hadoop, strings.ReplaceAll(d.fairground, "\n", "; "))
}

// compare returns the first difference, or nil. With byHoldings, decisions may
// differ as long as each queue holds and loses as many containers.
func compare(ctx context.Context, q question, want *answer, got *twin, byHoldings bool) *difference {
	if got.fault != nil {
		return &difference{aspect: inFault, hadoop: verdict(want), fairground: got.fault.Error()}
	}
	if (want.Refusal == "") != (got.Refusal == "") {
		return &difference{aspect: inVerdict, hadoop: verdict(want), fairground: verdict(&got.answer)}
	}
	if want.Refusal != "" {
		return nil
	}
	lastMs := lastCompared(q, want)
	differ := compareDecisions
	if byHoldings {
		differ = compareHoldings
	}
	first := differ(upTo(want.Decisions, lastMs), upTo(got.Decisions, lastMs))
	if first != nil {
		lastMs = first.timeMs - 1
	}
	// A wrong figure is the likelier cause of a wrong decision that follows it.
	if earlier := compareFigures(ctx, want.Snapshots, got, lastMs); earlier != nil {
		return earlier
	}
	return first
}

// lastCompared is the end of the run, or the last millisecond that Hadoop survived.
func lastCompared(q question, want *answer) int64 {
	if want.Crash != nil {
		return want.Crash.TimeMs - 1
	}
	return q.UntilMs
}

func verdict(a *answer) string {
	if a.Refusal == "" {
		return "accepts"
	}
	return "refuses: " + a.Refusal
}

func upTo(decisions []report.Decision, lastMs int64) []report.Decision {
	if i := slices.IndexFunc(decisions, func(d report.Decision) bool { return d.TimeMs > lastMs }); i >= 0 {
		return decisions[:i]
	}
	return decisions
}

func sameDecision(a, b report.Decision) bool {
	return a.TimeMs == b.TimeMs && a.Kind == b.Kind && a.App == b.App && a.Queue == b.Queue && a.Node == b.Node &&
		a.State == b.State && sameAmounts(a.Resources, b.Resources) &&
		slices.EqualFunc(a.Allocations, b.Allocations, func(x, y report.Allocation) bool {
			return x.Interval == y.Interval && sameAmounts(x.Resources, y.Resources)
		})
}

// sameAmounts takes a missing resource for zero.
func sameAmounts(a, b report.Resources) bool {
	for _, side := range []report.Resources{a, b} {
		for name := range side {
			if a[name] != b[name] {
				return false
			}
		}
	}
	return true
}

func compareDecisions(want, got []report.Decision) *difference {
	same := 0
	for same < min(len(want), len(got)) && sameDecision(want[same], got[same]) {
		same++
	}
	if same == len(want) && same == len(got) {
		return nil
	}
	next := func(rest []report.Decision) string {
		if len(rest) == 0 {
			return "nothing more"
		}
		return describe(rest[0])
	}
	return &difference{
		aspect: inDecisions, timeMs: nextMs(want[same:], got[same:]),
		hadoop: next(want[same:]), fairground: next(got[same:]), before: want[max(0, same-5):same],
	}
}

// nextMs is the time of the earlier head of two lists, of which one may be empty.
func nextMs(a, b []report.Decision) int64 {
	if len(a) == 0 || len(b) > 0 && b[0].TimeMs < a[0].TimeMs {
		return b[0].TimeMs
	}
	return a[0].TimeMs
}

// containerCounts counts each queue's containers, as far as the decisions have been read.
type containerCounts struct {
	unread []report.Decision
	queues map[string]holding
	apps   map[string]appHolding
}

type holding struct{ held, killed int }

type appHolding struct {
	queue string
	held  int
}

func (c *containerCounts) readTo(timeMs int64) {
	for ; len(c.unread) > 0 && c.unread[0].TimeMs <= timeMs; c.unread = c.unread[1:] {
		d := c.unread[0]
		app := c.apps[d.App]
		switch d.Kind {
		case report.Allocate:
			c.add(d.App, d.Queue, holding{held: 1})
		case report.Release:
			c.add(d.App, d.Queue, holding{held: -1})
		case report.Preempt:
			c.add(d.App, d.Queue, holding{held: -1, killed: 1})
		case report.Move:
			c.add(d.App, app.queue, holding{held: -app.held})
			c.add(d.App, d.Queue, holding{held: app.held})
		}
	}
}

func (c *containerCounts) add(app, queue string, change holding) {
	c.apps[app] = appHolding{queue, c.apps[app].held + change.held}
	c.queues[queue] = holding{c.queues[queue].held + change.held, c.queues[queue].killed + change.killed}
	if c.queues[queue] == (holding{}) {
		delete(c.queues, queue)
	}
}

// compareHoldings looks after every millisecond with a decision, which takes in every round of preemption.
func compareHoldings(want, got []report.Decision) *difference {
	a := containerCounts{want, map[string]holding{}, map[string]appHolding{}}
	b := containerCounts{got, map[string]holding{}, map[string]appHolding{}}
	for len(a.unread)+len(b.unread) > 0 {
		timeMs := nextMs(a.unread, b.unread)
		a.readTo(timeMs)
		b.readTo(timeMs)
		if !maps.Equal(a.queues, b.queues) {
			d := compareDecisions(want, got)
			d.aspect, d.timeMs = inHoldings, timeMs
			return d
		}
	}
	return nil
}

// compareFigures looks at the first and the last millisecond of each of Hadoop's snapshots.
func compareFigures(ctx context.Context, want []snapshot, got *twin, lastMs int64) *difference {
	for i, s := range want {
		if s.TimeMs > lastMs {
			break
		}
		endMs := lastMs
		if i+1 < len(want) {
			endMs = min(endMs, want[i+1].TimeMs-1)
		}
		for _, timeMs := range slices.Compact([]int64{s.TimeMs, endMs}) {
			queues, err := got.figuresAt(ctx, timeMs)
			if err != nil {
				return &difference{aspect: inFault, timeMs: timeMs, fairground: err.Error()}
			}
			d := compareQueues(s.Queues, queues)
			if d != nil {
				d.timeMs = timeMs
				return d
			}
		}
	}
	return nil
}

func compareQueues(want, got figures) *difference {
	paths, gotPaths := slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))
	if !slices.Equal(paths, gotPaths) {
		return &difference{aspect: inFigures, hadoop: fmt.Sprint("queues ", paths), fairground: fmt.Sprint("queues ", gotPaths)}
	}
	for _, path := range paths {
		for _, name := range slices.Sorted(maps.Keys(want[path])) {
			if a, b := want[path][name], got[path][name]; !sameAmounts(a, b) {
				return &difference{aspect: inFigures, hadoop: path + " " + name + " " + amounts(a), fairground: amounts(b)}
			}
		}
	}
	return nil
}

func describe(d report.Decision) string {
	words := []string{spec.Duration(d.TimeMs).String(), string(d.Kind), d.App, d.Queue, d.Node, string(d.State)}
	if d.Resources != nil {
		words = append(words, amounts(d.Resources))
	}
	for _, each := range d.Allocations {
		words = append(words, fmt.Sprintf("%d-%d%s", each.StartMs, each.EndMs, amounts(each.Resources)))
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

func amounts(resources report.Resources) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(resources)) {
		if resources[name] != 0 {
			parts = append(parts, fmt.Sprintf("%s=%d", name, resources[name]))
		}
	}
	return "[" + strings.Join(parts, ",") + "]"
}
