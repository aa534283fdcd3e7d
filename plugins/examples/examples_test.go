// Package examples tests the built example plugins.
package examples

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
	"github.com/fairground-sim/fairground/plugins/host"
	"github.com/fairground-sim/fairground/plugins/internal/fixture"
)

var sharedHost = sync.OnceValues(func() (*host.Host, error) {
	return host.New(host.Options{CacheDir: fixture.CacheDir, Compilers: runtime.GOMAXPROCS(0)})
})

func opener(t testing.TB) policy.Opener {
	h, err := sharedHost()
	if err != nil {
		t.Fatal(err)
	}
	session := h.Session(t.Context())
	t.Cleanup(session.Close)
	return session.Open
}

// input has a scenario's text and, unless its name is empty, an example.
func input(t testing.TB, text, example, until string) core.Input {
	in := core.Input{Files: []scenario.File{{Name: "scenario.yaml", Data: []byte("version: 1\n" + text)}}, Until: until}
	if example != "" {
		in.Files = append(in.Files, scenario.File{Name: example + ".wasm", Data: fixture.Example(t, example)})
	}
	return in
}

func runOn(t testing.TB, open policy.Opener, in core.Input) *report.Report {
	t.Helper()
	result, err := core.Run(t.Context(), core.NewEngine(core.Host{Plugins: open}), in, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func run(t testing.TB, text, example, until string) *report.Report {
	t.Helper()
	return runOn(t, opener(t), input(t, text, example, until))
}

// schedulers has the start of a scenario for each. Under YARN the queues a and b are equals.
var schedulers = map[string]string{
	scenario.Capacity: `config:
  yarn.resource-types: yarn.io/gpu
  yarn.scheduler.capacity.resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator
  yarn.scheduler.capacity.root.queues: a,b
  yarn.scheduler.capacity.root.a.capacity: 50
  yarn.scheduler.capacity.root.b.capacity: 50
  yarn.scheduler.capacity.root.a.user-limit-factor: 2
  yarn.scheduler.capacity.root.b.user-limit-factor: 2
`,
	scenario.Fair: `config: {yarn.resource-types: yarn.io/gpu}
allocations: <allocations><queue name="a"/><queue name="b"/></allocations>
`,
	scenario.Storm: "scheduler: storm\n",
}

// job wants that many containers or executors of 1 GiB. Its name is also its user's and its queue's.
type job struct {
	name   string
	count  int
	submit string
}

// cluster is a scenario with that many nodes, which have room for eight each.
func cluster(scheduler string, nodes int, jobs ...job) string {
	node, list := "resources: {memory: 8Gi, vcores: 8}", "apps"
	row := "  - {name: %s, user: %[1]s, queue: %[1]s, submit: %[3]s, am: none, tasks: [{count: %[2]d, resources: {memory: 1Gi}, duration: forever}]}\n"
	if scheduler == scenario.Storm {
		node, list = "slots: 8, resources: {memory: 8Gi, cpu: 800}", "topologies"
		row = "  - {name: %s, user: %[1]s, submit: %[3]s, config: {topology.acker.executors: 0, topology.worker.max.heap.size.mb: 1024},\n" +
			"     components: [{name: read, parallelism: %[2]d, cpu: 100, onHeap: 1Gi}]}\n"
	}
	text := fmt.Sprintf("%snodes: [{name: n, count: %d, %s}]\n%s:\n", schedulers[scheduler], nodes, node, list)
	for _, j := range jobs {
		text += fmt.Sprintf(row, j.name, j.count, j.submit)
	}
	return text
}

// gibByNode and gibByUser are the memory that is held at the end.
func gibByNode(r *report.Report) (used []int) {
	for _, node := range r.Nodes {
		used = append(used, int(node.Used["memory"]/1024))
	}
	return used
}

func gibByUser(r *report.Report) map[string]int {
	used := map[string]int{}
	for _, user := range r.Users {
		used[user.Name] = int(user.Used["memory"] / 1024)
	}
	return used
}

func underEach(t *testing.T, test func(t *testing.T, scheduler string)) {
	for scheduler := range schedulers {
		t.Run(scheduler, func(t *testing.T) { test(t, scheduler) })
	}
}

func TestOnAHalfEmptyClusterPackersUseTheFewestNodesAndSpreadersAll(t *testing.T) {
	packed, spread := []int{8, 8, 8, 0, 0, 0}, []int{4, 4, 4, 4, 4, 4}
	underEach(t, func(t *testing.T, scheduler string) {
		text := cluster(scheduler, 6, job{"a", 13, "0s"}, job{"b", 11, "0s"})
		for example, want := range map[string][]int{"binpack": packed, "best-fit": packed, "spread": spread, "near-data": spread} {
			if got := gibByNode(run(t, text, example, "1m")); !slices.Equal(got, want) {
				t.Errorf("%s: got %v, want %v", example, got, want)
			}
		}
	})
}

func TestStrictPriorityChangesWhoRunsFirst(t *testing.T) {
	underEach(t, func(t *testing.T, scheduler string) {
		text := cluster(scheduler, 2, job{"a", 16, "0s"}, job{"b", 16, "0s"})
		if got := gibByUser(run(t, text, "", "1m")); got["b"] > 8 {
			t.Errorf("with no plugin: %v", got)
		}
		for _, first := range []string{"a", "b"} {
			if got := gibByUser(run(t, text+"plugins: {share: {params: {order: "+first+"}}}", "strict-priority", "1m")); got[first] != 16 {
				t.Errorf("with %s first: %v", first, got)
			}
		}
	})
}

// Section 4.1 of the paper: of 9 CPUs and 18 GB, tasks of <1, 4> and <3, 1> get three and two.
func TestDRFGivesThePapersExample(t *testing.T) {
	p, err := opener(t)(fixture.Example(t, "drf"), nil, 1)
	if err != nil {
		t.Fatal(err)
	}
	total, none := policy.Resources{18, 9}, policy.Resources{0, 0}
	member := func(parent int, demand ...float64) policy.Member {
		return policy.Member{Parent: parent, Weight: 1, Min: none, Max: total, Used: none, Demand: demand, UsedSeconds: none}
	}
	shares, err := p.Share.Share(&policy.Cluster{Resources: []string{"memory", "vcores"}, Counted: 2, Total: total},
		[]policy.Member{member(-1, 0, 0), member(0, 400, 100), member(0, 100, 300)})
	if err != nil || !slices.EqualFunc(slices.Concat(shares[1:]...), []float64{12, 3, 2, 6}, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
		t.Errorf("got %v, %v", shares, err)
	}
}

func TestDecayedUsageFavoursWhoeverHasHadLessUntilThatFades(t *testing.T) {
	const apps = `nodes: [{name: n, count: 2, resources: {memory: 8Gi, vcores: 8}}]
apps:
  - {name: x, user: a, queue: a, am: none, tasks: [{count: 9999, resources: {memory: 1Gi}, duration: 1m}]}
  - {name: y, user: b, queue: b, am: none, submit: 10m, tasks: [{count: 9999, resources: {memory: 1Gi}, duration: 1m}]}
plugins: {share: {params: {halfLifeSeconds: 300}}}
`
	soon, later := gibByUser(run(t, schedulers[scenario.Fair]+apps, "decayed-usage", "11m45s")), gibByUser(run(t, schedulers[scenario.Fair]+apps, "decayed-usage", "1h"))
	if soon["b"] < 11 || later["b"] > 9 {
		t.Errorf("soon after it arrives: %v; an hour in: %v", soon, later)
	}
}

func TestGPUAwareKeepsRoomBesideIdleGPUs(t *testing.T) {
	text := schedulers[scenario.Capacity] + `nodes:
  - {name: gpu, resources: {memory: 8Gi, vcores: 8, yarn.io/gpu: 2}}
  - {name: plain, resources: {memory: 8Gi, vcores: 8}}
apps:
  - {name: filler, user: a, queue: a, am: none, tasks: [{count: 16, resources: {memory: 1Gi}, duration: forever}]}
  - {name: train, user: b, queue: b, am: none, submit: 1m, tasks: [{count: 2, resources: {memory: 4Gi, yarn.io/gpu: 1}, duration: forever}]}
`
	if without, with := gibByUser(run(t, text, "", "2m")), gibByUser(run(t, text, "gpu-aware", "2m")); without["b"] != 0 || with["b"] != 8 {
		t.Errorf("without the plugin: %v; with it: %v", without, with)
	}
}

func TestTetrisMatchesShapesToNodes(t *testing.T) {
	text := schedulers[scenario.Fair] + `nodes:
  - {name: n, count: 4, resources: {memory: 16Gi, vcores: 16}}
apps:
  - {name: wide, user: a, queue: a, am: none, tasks: [{count: 12, resources: {memory: 1Gi, vcores: 4}, duration: 1m}]}
  - {name: tall, user: b, queue: b, am: none, tasks: [{count: 12, resources: {memory: 4Gi, vcores: 1}, duration: 1m}]}
`
	// All fit at once only with three of each on every node.
	if without, with := run(t, text, "", "").Summary.MakespanMs, run(t, text, "tetris", "").Summary.MakespanMs; without < 120_000 || with > 75_000 {
		t.Errorf("the work takes %d ms without the plugin, and %d with it", without, with)
	}
}

func TestNearDataGoesToTheHostAndThenTheRack(t *testing.T) {
	text := schedulers[scenario.Fair] + `nodes:
  - {name: far, rack: /far, resources: {memory: 8Gi, vcores: 8}}
  - {name: near, count: 2, rack: /near, resources: {memory: 8Gi, vcores: 8}}
apps: [{name: x, user: a, queue: a, am: none, tasks: [{count: 10, hosts: [near-1], resources: {memory: 1Gi}, duration: forever}]}]
`
	if got, want := gibByNode(run(t, text, "near-data", "1m")), []int{0, 2, 8}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExplanationsTellOfChoicesRefusalsAndShares(t *testing.T) {
	underEach(t, func(t *testing.T, scheduler string) {
		for _, c := range []struct{ example, params, app, want string }{
			{"binpack", "", "a", "plugin binpack chose n-0, of 2 legal nodes, with a score of "},
			{"best-fit", "plugins: {placement: {params: {spareMiB: 8000}}}", "a", "plugin best-fit declined 2 legal nodes: its filter passes none"},
			{"strict-priority", "plugins: {share: {params: {order: a}}}", "b", "a share of 0 MiB"},
		} {
			in := input(t, cluster(scheduler, 2, job{"a", map[string]int{"a": 3, "b": 16}[c.app], "0s"}, job{"b", 16, "30s"})+c.params, c.example, "2m")
			at := map[string]string{"a": "20s", "b": "1m"}[c.app]
			e, err := core.Explain(t.Context(), core.NewEngine(core.Host{Plugins: opener(t)}), in, core.ExplainRequest{App: c.app, At: at}, nil)
			if err != nil {
				t.Fatal(err)
			}
			if said := fmt.Sprint(e.Reason, e.Plugins); !strings.Contains(said, c.want) {
				t.Errorf("%s: got %s, want %q", c.example, said, c.want)
			}
		}
	})
}
