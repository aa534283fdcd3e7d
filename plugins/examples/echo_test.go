package examples

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/plugins/internal/fixture"
)

// The plugins in testdata/echo log all that their SDK has decoded.
func TestTheOtherSDKsReadEveryFieldAndWriteEveryAnswer(t *testing.T) {
	const want = `start café 2
cluster 5000000000 fair memory,vcores 1 16,17
last 64 n-64 /ré gpu 8,9 4,-1 3
ask 1,2 false 3,64 /a,/b 7 job map ana root.queue.a 10 11 -1 12,13 14
legal 1,64
{[{64 0.5}]  0} <nil>
cluster 5000000000 fair memory,vcores 1 16,17
last 64 n-64 /ré gpu 8,9 0,0 3
ask 5,6 true   8 other    0 0 0 0,0 0
legal 1
{[] no AMs, café 1500} <nil>
cluster 5000000000 fair memory,vcores 1 16,17
last 64 n-64 /ré gpu 8,9 0,0 3
on n-2
ask 1,2 false 3,64 /a,/b 7 job map ana root.queue.a 10 11 -1 12,13 14
{[{0 -2}]  0} <nil>
cluster 5000000000 fair memory,vcores 1 16,17
last 64 n-64 /ré gpu 8,9 0,0 3
on n-3
ask 5,6 true   8 other    0 0 0 0,0 0
ask 1,2 false 3,64 /a,/b 7 job map ana root.queue.a 10 11 -1 12,13 15
{[{1 -2}]  0} <nil>
under root 30,40
member 6 ana true 2 -1 1,2 3,4 5,6 7,8 9,10
[[30 40] [1 2]] <nil>
under root 30,40
member 9 root.a false 0 0 20,21 0,0 0,0 0,0 0,0
under root.a 20,21
member 6 ana true 2 -1 1,2 3,4 5,6 7,8 9,10
[[30 40] [20 21] [1 2]] <nil>
`
	for _, language := range []string{"rust", "assemblyscript"} {
		t.Run(language, func(t *testing.T) {
			open, module := opener(t), fixture.File(t, "echo-"+language+".wasm")
			p, err := open(module, map[string]string{"word": "café"}, 1)
			if err != nil {
				t.Fatal(err)
			}
			takes := []policy.Param{{Name: "word", Default: "plain", Help: `a "word" \ é`}, {Name: "number", Default: "2"}}
			if diff := cmp.Diff([]any{"echo", takes, int64(2500)}, []any{p.Name, p.Takes, p.IntervalMs}); diff != "" {
				t.Errorf("the manifest (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(want, converse(p)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}

			if p, err = open(module, map[string]string{"number": "4Gi"}, 1); err != nil {
				t.Fatal(err)
			}
			if said := converse(p); !strings.Contains(said, "the parameter number must be a number from 1") {
				t.Errorf("a bad parameter gives:\n%s", said)
			}
		})
	}
}

// converse calls each hook twice, so that the second call refers to the first.
func converse(p *policy.Plugin) string {
	var transcript strings.Builder
	note := func(answer any, err error) {
		_, log := p.Spent()
		for _, line := range log {
			transcript.WriteString(line.Text + "\n")
		}
		fmt.Fprintln(&transcript, answer, err)
	}
	type amounts = policy.Resources
	none := amounts{0, 0}
	c := &policy.Cluster{TimeMs: 5e9, Scheduler: "fair", Resources: []string{"memory", "vcores"}, Counted: 1, Total: amounts{16, 17}}
	for id := range 65 {
		node := policy.Node{ID: id, Name: fmt.Sprint("n-", id), Rack: "/ré", Label: "gpu", Capacity: amounts{8, 9}, Free: amounts{4, -1}, Containers: 3}
		c.Nodes, c.Changed = append(c.Nodes, node), append(c.Changed, id)
	}
	task := policy.Ask{
		Request: policy.Request{Size: amounts{1, 2}, Hosts: []int{3, 64}, Racks: []string{"/a", "/b"}},
		AppID:   7, App: "job", Stage: "map", User: "ana", Queue: "root.queue.a", SubmitMs: 10, Pending: 11, DurationMs: -1, Remaining: amounts{12, 13}, Fullness: 14,
	}
	am := policy.Ask{Request: policy.Request{Size: amounts{5, 6}, AM: true}, AppID: 8, App: "other", Remaining: none}
	note(p.Placement.Place(c, &task, policy.NodeSet{2, 1}, 3))
	c.Nodes[64].Free, c.Changed = none, []int{64}
	note(p.Placement.Place(c, &am, policy.NodeSet{2}, 1))
	c.Changed = nil
	note(p.Pick.Pick(c, &c.Nodes[2], []policy.Ask{task}))
	task.Fullness++
	note(p.Pick.Pick(c, &c.Nodes[3], []policy.Ask{am, task}))

	root := policy.Member{Parent: -1, Name: "root", Min: none, Max: amounts{30, 40}, Used: none, Demand: none, UsedSeconds: none}
	queue := policy.Member{ID: 9, Name: "root.a", Min: amounts{20, 21}, Max: none, Used: none, Demand: none, UsedSeconds: none}
	user := policy.Member{
		ID: 6, Name: "ana", IsUser: true, Weight: 2, Priority: -1,
		Min: amounts{1, 2}, Max: amounts{3, 4}, Used: amounts{5, 6}, Demand: amounts{7, 8}, UsedSeconds: amounts{9, 10},
	}
	note(p.Share.Share(c, []policy.Member{root, user}))
	user.Parent = 1
	note(p.Share.Share(c, []policy.Member{root, queue, user}))
	return transcript.String()
}
