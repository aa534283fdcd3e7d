// Package randomplugin tests the schedulers with plugins that answer at random.
package randomplugin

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

// randomPolicy answers at random, from a seed that is a hash of every call so far. One
// call more, fewer or different therefore changes the whole run.
type randomPolicy struct {
	t         *testing.T
	callsHash uint64
}

// recordCall adds a call to the hash, and returns the generator for its answer.
func (p *randomPolicy) recordCall(call ...any) *rand.Rand {
	hash := fnv.New64a()
	fmt.Fprint(hash, p.callsHash, call)
	p.callsHash = hash.Sum64()
	return rand.New(rand.NewPCG(p.callsHash, 0))
}

func (p *randomPolicy) choose(r *rand.Rand, among []int, count int) (answer policy.Answer) {
	if r.IntN(4) == 0 {
		return policy.Answer{Reason: "declined at random", RetryMs: int64(r.IntN(2) * r.IntN(5000))}
	}
	for range 1 + r.IntN(count) {
		answer.Choices = append(answer.Choices, policy.Choice{Index: among[r.IntN(len(among))], Score: r.Float64()})
	}
	return answer
}

func (p *randomPolicy) mustFit(c *policy.Cluster, ask *policy.Ask, node *policy.Node) {
	for i, amount := range ask.Size[:c.Counted] {
		if amount > node.Free[i] {
			p.t.Errorf("%+v was offered %+v", ask, node)
		}
	}
}

func (p *randomPolicy) Place(c *policy.Cluster, ask *policy.Ask, legal policy.NodeSet, count int) (policy.Answer, error) {
	nodes := slices.Collect(legal.All())
	for _, id := range nodes {
		p.mustFit(c, ask, &c.Nodes[id])
	}
	return p.choose(p.recordCall(*c, *ask, nodes, count), nodes, count), nil
}

func (p *randomPolicy) Pick(c *policy.Cluster, node *policy.Node, asks []policy.Ask) (policy.Answer, error) {
	var indexes []int
	for i := range asks {
		p.mustFit(c, &asks[i], node)
		indexes = append(indexes, i)
	}
	return p.choose(p.recordCall(*c, *node, asks), indexes, 1), nil
}

func (p *randomPolicy) Share(c *policy.Cluster, members []policy.Member) ([]policy.Resources, error) {
	r := p.recordCall(*c, members)
	shares, left := make([]policy.Resources, len(members)), make([]policy.Resources, len(members))
	for i, m := range members {
		shares[i] = slices.Clone(m.Max)
		part := float64(r.IntN(4)) / 4
		if m.Parent >= 0 {
			for k, amount := range left[m.Parent] {
				shares[i][k] = amount * part
				left[m.Parent][k] -= shares[i][k]
			}
		}
		left[i] = slices.Clone(shares[i])
	}
	return shares, nil
}

// newEngine returns an engine for which a module is only the name of the hook to answer.
func newEngine(t *testing.T) *core.Engine {
	return core.NewEngine(core.Host{Plugins: func(module []byte, _ map[string]string, _ int64) (*policy.Plugin, error) {
		p, plugin := &randomPolicy{t: t}, &policy.Plugin{Name: "random", IntervalMs: 2500}
		plugin.Spent = func() (int64, []policy.Line) {
			return int64(p.callsHash % 100_000), []policy.Line{{Text: fmt.Sprint(p.callsHash)}}
		}
		switch string(module) {
		case "place":
			plugin.Placement = p
		case "pick":
			plugin.Pick = p
		default:
			plugin.Share = p
		}
		return plugin, nil
	}})
}

// Check runs input with the hooks that are named. It tests that skipping heartbeats changes
// nothing, and that a replay to a moment gives the same report as a run up to it.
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
	_, err := core.Send(t.Context(), newEngine(t), core.Request{Load: &core.Input{Files: input.Files}})
	if err != nil {
		return // The generator also makes configurations that are refused.
	}
	kept := newEngine(t)
	skipping := run(kept, func(in *core.Input) { in.Checkpoints = true })
	diff := cmp.Diff(run(newEngine(t), func(in *core.Input) { in.EveryHeartbeat = true }), skipping)
	if diff != "" {
		t.Errorf("skipping heartbeats changes the report:\n%.1500s", diff)
	}
	_, err = core.Send(t.Context(), kept, core.Request{Seek: &core.SeekRequest{TimeMs: 47_300}})
	if err != nil {
		t.Fatal(err)
	}
	replayed, err := core.Finish(t.Context(), kept, nil)
	if err != nil {
		t.Fatal(err)
	}
	diff = cmp.Diff(run(newEngine(t), func(in *core.Input) { in.Until = "47300ms" }), replayed)
	if diff != "" {
		t.Errorf("a replay differs from a run:\n%.1500s", diff)
	}
}
