// Package whim tests the schedulers with plugins that answer at random.
package whim

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// whim answers at random, from a seed that is a hash of every call so far. One
// call more, fewer or different therefore changes the whole run.
type whim struct {
	t    *testing.T
	seen uint64
}

func (w *whim) hear(call ...any) *rand.Rand {
	hash := fnv.New64a()
	fmt.Fprint(hash, w.seen, call)
	w.seen = hash.Sum64()
	return rand.New(rand.NewPCG(w.seen, 0))
}

func (w *whim) choose(r *rand.Rand, among []int, count int) (answer policy.Answer) {
	if r.IntN(4) == 0 {
		return policy.Answer{Reason: "a whim", RetryMs: int64(r.IntN(2) * r.IntN(5000))}
	}
	for range 1 + r.IntN(count) {
		answer.Choices = append(answer.Choices, policy.Choice{Index: among[r.IntN(len(among))], Score: r.Float64()})
	}
	return answer
}

func (w *whim) mustFit(c *policy.Cluster, ask *policy.Ask, node *policy.Node) {
	for i, amount := range ask.Size[:c.Counted] {
		if amount > node.Free[i] {
			w.t.Errorf("%+v was offered %+v", ask, node)
		}
	}
}

func (w *whim) Place(c *policy.Cluster, ask *policy.Ask, legal policy.NodeSet, count int) (policy.Answer, error) {
	nodes := slices.Collect(legal.All())
	for _, id := range nodes {
		w.mustFit(c, ask, &c.Nodes[id])
	}
	return w.choose(w.hear(*c, *ask, nodes, count), nodes, count), nil
}

func (w *whim) Pick(c *policy.Cluster, node *policy.Node, asks []policy.Ask) (policy.Answer, error) {
	var indexes []int
	for i := range asks {
		w.mustFit(c, &asks[i], node)
		indexes = append(indexes, i)
	}
	return w.choose(w.hear(*c, *node, asks), indexes, 1), nil
}

func (w *whim) Share(c *policy.Cluster, members []policy.Member) ([]policy.Resources, error) {
	r := w.hear(*c, members)
	shares, left := make([]policy.Resources, len(members)), make([]policy.Resources, len(members))
	for i, m := range members {
		shares[i] = slices.Clone(m.Max)
		if part := float64(r.IntN(4)) / 4; m.Parent >= 0 {
			for k, amount := range left[m.Parent] {
				shares[i][k] = amount * part
				left[m.Parent][k] -= shares[i][k]
			}
		}
		left[i] = slices.Clone(shares[i])
	}
	return shares, nil
}

// whimsical is a host whose modules are the names of hooks.
func whimsical(t *testing.T) *core.Engine {
	return core.NewEngine(core.Host{Plugins: func(module []byte, _ map[string]string, _ int64) (*policy.Plugin, error) {
		w, plugin := &whim{t: t}, &policy.Plugin{Name: "whim", IntervalMs: 2500}
		plugin.Spent = func() (int64, []policy.Line) {
			return int64(w.seen % 100_000), []policy.Line{{Text: fmt.Sprint(w.seen)}}
		}
		switch string(module) {
		case "place":
			plugin.Placement = w
		case "pick":
			plugin.Pick = w
		default:
			plugin.Share = w
		}
		return plugin, nil
	}})
}

// Check runs input with the hooks that are named. It holds that skipping changes
// nothing, and that a replay to a moment is the run up to it.
func Check(t *testing.T, input core.Input, placement, share string) {
	if placement != "" {
		input.Placement = &scenario.File{Name: placement, Data: []byte(placement)}
	}
	if share != "" {
		input.Share = &scenario.File{Name: share, Data: []byte(share)}
	}
	run := func(engine *core.Engine, change func(*core.Input)) *report.Report {
		changed := input
		change(&changed)
		result, err := core.Run(t.Context(), engine, changed, nil)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	if _, err := core.Send(t.Context(), whimsical(t), core.Request{Load: &core.Input{Files: input.Files}}); err != nil {
		return // the generator also makes configurations that are refused
	}
	kept := whimsical(t)
	skipping := run(kept, func(in *core.Input) { in.Checkpoints = true })
	if diff := cmp.Diff(run(whimsical(t), func(in *core.Input) { in.EveryHeartbeat = true }), skipping); diff != "" {
		t.Errorf("skipping heartbeats changes the report:\n%.1500s", diff)
	}
	if _, err := core.Send(t.Context(), kept, core.Request{Seek: &core.SeekRequest{TimeMs: 47_300}}); err != nil {
		t.Fatal(err)
	}
	replayed, err := core.Finish(t.Context(), kept, nil)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(run(whimsical(t), func(in *core.Input) { in.Until = "47300ms" }), replayed); diff != "" {
		t.Errorf("a replay differs from a run:\n%.1500s", diff)
	}
}
