package sdk

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func tightest(request *Request, node *Node) float64 { return request.Size[Memory] - node.Free[Memory] }
func hasCPU(_ *Request, node *Node) bool            { return node.Free[CPU] > 0 }

// byScanning gives the answer that the scoreCache must match.
func byScanning(cluster *Cluster, request *Request, legal NodeSet) (best int) {
	best = -1
	for id := range legal.All() {
		if node := &cluster.Nodes[id]; hasCPU(request, node) && (best < 0 || tightest(request, node) > tightest(request, &cluster.Nodes[best])) {
			best = id
		}
	}
	return best
}

func TestKeptScoresAndBatchesChooseAsAFullScanWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		placement := Plugin{Score: tightest, Filter: hasCPU}.Open(nil).Placement
		cluster := &Cluster{Resources: []string{"memory", "vcores"}, Counted: 1}
		room := func() Resources { return Resources{float64(rapid.IntRange(0, 8).Draw(t, "memory")), 3} }
		for range 40 {
			for range rapid.SampledFrom([]int{0, 0, 0, 1, 30}).Draw(t, "joining") + 1 - min(1, len(cluster.Nodes)) {
				id := len(cluster.Nodes)
				cluster.Nodes, cluster.Changed = append(cluster.Nodes, Node{ID: id, Free: room()}), append(cluster.Changed, id)
			}
			anyNode := rapid.IntRange(0, len(cluster.Nodes)-1)
			freed, reserved := anyNode.Draw(t, "freed"), anyNode.Draw(t, "reserved")
			cluster.Nodes[freed].Free, cluster.Changed = room(), append(cluster.Changed, freed)
			ask := &Ask{Request: Request{Size: Resources{float64(rapid.IntRange(1, 3).Draw(t, "size")), 1}}}
			legal := func() (set NodeSet) {
				for id, node := range cluster.Nodes {
					set.Set(id, id != reserved && node.Free[Memory] >= ask.Size[Memory])
				}
				return set
			}

			answer, err := placement.Place(cluster, ask, legal(), rapid.IntRange(1, 6).Draw(t, "count"))
			if cluster.Changed = nil; err != nil || (len(answer.Choices) == 0) != (byScanning(cluster, &ask.Request, legal()) < 0) {
				t.Fatalf("got %+v, %v", answer, err)
			}
			// The simulator may drop the rest of a batch.
			for _, choice := range answer.Choices[:rapid.IntRange(0, len(answer.Choices)).Draw(t, "used")] {
				if want := byScanning(cluster, &ask.Request, legal()); choice.Index != want {
					t.Fatalf("chose node %d, want %d", choice.Index, want)
				}
				take(&cluster.Nodes[choice.Index], ask.Size, cluster.Counted)
				cluster.Changed = append(cluster.Changed, choice.Index)
			}
		}
	})
}

func TestOnlyChangedNodesAreScoredAgain(t *testing.T) {
	scored := 0
	placement := Plugin{Score: func(*Request, *Node) float64 { scored++; return 0 }}.Open(nil).Placement
	cluster, legal := &Cluster{}, NodeSet{}
	for id := range 1000 {
		cluster.Nodes, cluster.Changed = append(cluster.Nodes, Node{ID: id}), append(cluster.Changed, id)
		legal.Set(id, true)
	}
	for _, want := range []int{1000, 1001} {
		if _, err := placement.Place(cluster, &Ask{}, legal, 1); err != nil || scored != want {
			t.Errorf("%d scores, want %d: %v", scored, want, err)
		}
		cluster.Changed = []int{7}
	}
}

func TestShareGoesFromTheRootDown(t *testing.T) {
	cluster := &Cluster{Resources: []string{"memory"}}
	members := []Member{{Parent: -1, Name: "root", Max: Resources{12}}, {Parent: 0}, {Parent: 1}, {Parent: 1}, {Parent: 1}, {Parent: 0}}
	shares, err := Plugin{Share: func(parent *Parent, children []Member) []Resources {
		return slices.Repeat([]Resources{{parent.Share[Memory] / float64(len(children))}}, len(children))
	}}.Open(nil).Share.Share(cluster, members)
	if got := slices.Concat(shares...); err != nil || !slices.Equal(got, Resources{12, 6, 2, 2, 2, 6}) {
		t.Errorf("got %v, %v", got, err)
	}

	_, err = Plugin{Share: func(*Parent, []Member) []Resources { return nil }}.Open(nil).Share.Share(cluster, members)
	if err == nil || !strings.HasPrefix(err.Error(), "under root, Share must give each child") {
		t.Errorf("got %v", err)
	}
}

func TestFloatTakesOnlyNumbersInRange(t *testing.T) {
	for text, want := range map[string]float64{"0.5": 0.5, "1e0": 1, "2": math.NaN(), "NaN": math.NaN(), "1Gi": math.NaN(), "": math.NaN()} {
		if got, err := (Params{"k": text}).Float("k", 0, 1); (err != nil) != math.IsNaN(want) || err == nil && got != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}
