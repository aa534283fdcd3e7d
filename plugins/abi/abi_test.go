package abi

import (
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/fairground-sim/fairground/core/policy"
)

// call is all that passes in one call of any hook.
type call struct {
	Cluster policy.Cluster
	Asks    []policy.Ask
	Legal   policy.NodeSet
	Number  int
	Members []policy.Member
}

// recorder is a policy that keeps its last call, and gives a set answer.
type recorder struct {
	got    call
	answer policy.Answer
}

func (r *recorder) Place(c *policy.Cluster, ask *policy.Ask, legal policy.NodeSet, count int) (policy.Answer, error) {
	r.got = call{Cluster: *c, Asks: []policy.Ask{*ask}, Legal: legal, Number: count}
	for id := range legal.All() {
		_ = c.Nodes[id]
	}
	return r.answer, nil
}

func (r *recorder) Pick(c *policy.Cluster, node *policy.Node, asks []policy.Ask) (policy.Answer, error) {
	r.got = call{Cluster: *c, Asks: asks, Number: node.ID}
	return r.answer, nil
}

func (r *recorder) Share(c *policy.Cluster, members []policy.Member) (shares []policy.Resources, _ error) {
	r.got = call{Cluster: *c, Members: members}
	for _, m := range members {
		shares = append(shares, m.Demand)
	}
	return shares, nil
}

// wire joins a Client to a Server, and keeps the last input.
type wire struct {
	Server
	recorder
	input []byte
}

func (w *wire) carry(hook string, input []byte) ([]byte, error) {
	switch w.input = slices.Clone(input); hook {
	case Place:
		return w.Server.Place(&w.recorder, input)
	case Pick:
		return w.Server.Pick(&w.recorder, input)
	}
	return w.Server.Share(&w.recorder, input)
}

var (
	amounts = rapid.Custom(func(t *rapid.T) policy.Resources {
		return rapid.SliceOfN(rapid.SampledFrom([]float64{0, -1.5, 1e300}), 2, 2).Draw(t, "")
	})
	anyAsk = rapid.Custom(func(t *rapid.T) policy.Ask {
		ask := rapid.Make[policy.Ask]().Draw(t, "")
		ask.Size, ask.Remaining = amounts.Draw(t, ""), amounts.Draw(t, "")
		return ask
	})
	anyMember = rapid.Custom(func(t *rapid.T) policy.Member {
		m := rapid.Make[policy.Member]().Draw(t, "")
		for _, each := range []*policy.Resources{&m.Min, &m.Max, &m.Used, &m.Demand, &m.UsedSeconds} {
			*each = amounts.Draw(t, "")
		}
		return m
	})
)

func changeNodes(t *rapid.T, c *policy.Cluster) {
	c.TimeMs, c.Total, c.Changed = rapid.Int64().Draw(t, "time"), amounts.Draw(t, "total"), nil
	for id := range max(1, len(c.Nodes)+rapid.IntRange(0, 2).Draw(t, "joining")) {
		if id == len(c.Nodes) {
			c.Nodes = append(c.Nodes, policy.Node{})
		} else if rapid.Bool().Draw(t, "unchanged") {
			continue
		}
		n := rapid.Make[policy.Node]().Draw(t, "node")
		n.ID, n.Capacity, n.Free = id, amounts.Draw(t, "capacity"), amounts.Draw(t, "free")
		c.Nodes[id], c.Changed = n, append(c.Changed, id)
	}
}

func TestCallsAndAnswersArriveUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := &wire{}
		client := NewClient(w.carry)
		cluster := policy.Cluster{Scheduler: "fair", Resources: []string{"memory", "vcores"}, Counted: 1}
		// Few, so that records come again.
		asks, members := rapid.SampledFrom(rapid.SliceOfN(anyAsk, 3, 3).Draw(t, "asks")), rapid.SampledFrom(rapid.SliceOfN(anyMember, 3, 3).Draw(t, "members"))
		for range 4 {
			changeNodes(t, &cluster)
			if w.recorder.answer = rapid.Make[policy.Answer]().Draw(t, "answer"); len(w.recorder.answer.Choices) > 0 {
				w.recorder.answer.Reason, w.recorder.answer.RetryMs = "", 0
			}
			var (
				got  any
				want any = w.recorder.answer
				err  error
			)
			sent, node := call{Cluster: cluster}, rapid.IntRange(0, len(cluster.Nodes)-1).Draw(t, "node")
			switch rapid.SampledFrom([]string{Place, Pick, Share}).Draw(t, "hook") {
			case Place:
				sent.Asks, sent.Number = []policy.Ask{asks.Draw(t, "ask")}, 5
				sent.Legal.Set(node, true)
				got, err = client.Place(&cluster, &sent.Asks[0], sent.Legal, sent.Number)
			case Pick:
				sent.Asks, sent.Number = rapid.SliceOfN(asks, 1, 4).Draw(t, "offered"), node
				sent.Asks[0].Fullness = rapid.Float64().Draw(t, "fullness")
				got, err = client.Pick(&cluster, &cluster.Nodes[node], sent.Asks)
			default:
				var demands []policy.Resources
				sent.Members = rapid.SliceOfN(members, 1, 4).Draw(t, "listed")
				for i := range sent.Members {
					sent.Members[i].Parent, demands = rapid.IntRange(-1, i-1).Draw(t, "parent"), append(demands, sent.Members[i].Demand)
				}
				got, err = client.Share(&cluster, sent.Members)
				want = demands
			}
			if diff := cmp.Diff([]any{sent, want}, []any{w.got, got}, cmpopts.EquateEmpty()); diff != "" || err != nil {
				t.Fatalf("%v (-sent +received):\n%s", err, diff)
			}
		}
	})
}

func example() (*policy.Cluster, *policy.Ask) {
	return &policy.Cluster{
			TimeMs: 1000, Scheduler: "fair", Resources: []string{"memory", "vcores"}, Counted: 2, Total: policy.Resources{8192, 8}, Changed: []int{0},
			Nodes: []policy.Node{{Name: "n-0", Rack: "/r", Capacity: policy.Resources{8192, 8}, Free: policy.Resources{4096, 4}, Containers: 3}},
		}, &policy.Ask{
			Request: policy.Request{Size: policy.Resources{1024, 1}}, AppID: 1, App: "job", Stage: "map", User: "ana", Queue: "root.a",
			Pending: 9, DurationMs: -1, Remaining: policy.Resources{2, 4}, Fullness: 0.5,
		}
}

// The words are those of the example in docs/dev/plugin-abi.md. Released plugins depend on them.
func TestVersionOneStaysAsItIs(t *testing.T) {
	const want = `e803000000000000 0100000000000000 0400000000000000 6661697200000000
		0200000000000000 0600000000000000 6d656d6f72790000 0600000000000000 76636f7265730000 0200000000000000
		000000000000c040 0000000000002040
		0100000000000000 0000000000000000 0300000000000000 6e2d300000000000 0200000000000000 2f72000000000000 0000000000000000
		000000000000c040 0000000000002040 000000000000b040 0000000000001040 0300000000000000
		0000000000009040 000000000000f03f 0000000000000000 0000000000000000 0000000000000000 0100000000000000
		0300000000000000 6a6f620000000000 0300000000000000 6d61700000000000 0300000000000000 616e610000000000 0600000000000000 726f6f742e610000
		0000000000000000 0900000000000000 ffffffffffffffff 0000000000000040 0000000000001040
		000000000000e03f 0100000000000000 0100000000000000 0100000000000000`
	cluster, ask := example()
	answer, err := NewClient(func(_ string, input []byte) ([]byte, error) {
		if got := hex.EncodeToString(input); got != strings.Join(strings.Fields(want), "") {
			t.Errorf("got %s", got)
		}
		return hex.DecodeString("0100000000000000" + "0000000000000000" + "000000000000e03f")
	}).Place(cluster, ask, policy.NodeSet{1}, 1)
	if err != nil || !slices.Equal(answer.Choices, []policy.Choice{{Index: 0, Score: 0.5}}) {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestWhatHasNotChangedIsNotSentAgain(t *testing.T) {
	w := &wire{}
	client := NewClient(w.carry)
	cluster, ask := example()
	for range 2 {
		if _, err := client.Pick(cluster, &cluster.Nodes[0], []policy.Ask{*ask}); err != nil {
			t.Fatal(err)
		}
		cluster.Changed = nil
	}
	// The time, a flag, the total, no nodes; the node, and one ask as an index and a fullness.
	if words := len(w.input) / wordSize; words != 9 {
		t.Errorf("the second call has %d words", words)
	}
}

// FuzzDecode holds that neither end panics, or allocates memory only because a length says so.
func FuzzDecode(f *testing.F) {
	cluster, ask := example()
	members := []policy.Member{{Parent: -1, Min: ask.Size, Max: ask.Size, Used: ask.Size, Demand: ask.Size, UsedSeconds: ask.Size}}
	callEach := func(carry func(string, []byte) ([]byte, error)) {
		_, _ = NewClient(carry).Place(cluster, ask, policy.NodeSet{1}, 1)
		_, _ = NewClient(carry).Pick(cluster, &cluster.Nodes[0], []policy.Ask{*ask})
		_, _ = NewClient(carry).Share(cluster, members)
	}
	callEach(func(hook string, input []byte) ([]byte, error) {
		output, err := new(wire).carry(hook, input)
		f.Add(slices.Clone(input))
		f.Add(slices.Clone(output))
		return output, err
	})
	f.Fuzz(func(_ *testing.T, message []byte) {
		w := &wire{}
		callEach(func(hook string, _ []byte) ([]byte, error) {
			_, _ = w.carry(hook, message)
			return message, nil
		})
	})
}
