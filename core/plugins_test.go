package core

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

type (
	placeFunc func(*policy.Cluster, *policy.Ask, policy.NodeSet) policy.Answer
	pickFunc  func([]policy.Ask) policy.Answer
	shareFunc func(*policy.Member) float64
)

func (f placeFunc) Place(c *policy.Cluster, ask *policy.Ask, legal policy.NodeSet, _ int) (policy.Answer, error) {
	return f(c, ask, legal), nil
}

func (f pickFunc) Pick(_ *policy.Cluster, _ *policy.Node, asks []policy.Ask) (policy.Answer, error) {
	return f(asks), nil
}

// Share gives each member that part of the cluster.
func (f shareFunc) Share(c *policy.Cluster, members []policy.Member) (shares []policy.Resources, _ error) {
	for i := range members {
		share := slices.Clone(c.Total)
		for r := range share {
			share[r] *= f(&members[i])
		}
		shares = append(shares, share)
	}
	return shares, nil
}

func chosen(index int) policy.Answer {
	return policy.Answer{Choices: []policy.Choice{{Index: index, Score: 0.5}}}
}

func lastLegal(_ *policy.Cluster, _ *policy.Ask, legal policy.NodeSet) policy.Answer {
	return chosen(slices.Max(slices.Collect(legal.All())))
}

func hostOf(plugin policy.Plugin) *Engine {
	plugin.Name, plugin.IntervalMs = "mine", 1000
	return NewEngine(Host{Plugins: func([]byte, map[string]string, int64) (*policy.Plugin, error) { return &plugin, nil }})
}

func withModule(text, until string) Input {
	input := textInput(text)
	input.Files, input.Until = append(input.Files, scenario.File{Name: "mine.wasm", Data: []byte("\x00asm")}), until
	return input
}

// underYARN runs a test under each scheduler, with the queues a and b, preemption, and four nodes of 8 GiB.
func underYARN(t *testing.T, apps string, test func(t *testing.T, run func(policy.Plugin, string) (*report.Report, error))) {
	for name, queues := range map[string]string{
		"capacity": `config:
  yarn.resourcemanager.scheduler.monitor.enable: true
  yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill: 1000
  yarn.scheduler.capacity.root.queues: a,b
  yarn.scheduler.capacity.root.a.capacity: 50
  yarn.scheduler.capacity.root.b.capacity: 50
  yarn.scheduler.capacity.root.a.user-limit-factor: 2
  yarn.scheduler.capacity.root.b.user-limit-factor: 2
`,
		"fair": `config: {yarn.scheduler.fair.preemption: true, yarn.scheduler.fair.waitTimeBeforeKill: 1000}
allocations: <allocations><queue name="a"/><queue name="b"/><defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout><defaultFairSharePreemptionThreshold>1</defaultFairSharePreemptionThreshold></allocations>
`,
	} {
		t.Run(name, func(t *testing.T) {
			text := queues + "nodes: [{name: n, count: 4, resources: {memory: 8Gi, vcores: 8}}]\napps:\n" + apps
			test(t, func(plugin policy.Plugin, until string) (*report.Report, error) {
				return Run(t.Context(), hostOf(plugin), withModule(text, until), nil)
			})
		})
	}
}

func must(t *testing.T) func(*report.Report, error) *report.Report {
	return func(result *report.Report, err error) *report.Report {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

const (
	tenTasks = "  - {name: x, user: u, queue: a, am: none, tasks: [{count: 10, resources: {memory: 1Gi}, duration: forever}]}\n"
	greedyA  = "  - {name: x, user: u, queue: a, am: none, tasks: [{count: 99, resources: {memory: 1Gi}, duration: forever}]}\n"
)

func TestAPluginPlacesAndTheReportSaysHow(t *testing.T) {
	underYARN(t, tenTasks, func(t *testing.T, run func(policy.Plugin, string) (*report.Report, error)) {
		result := must(t)(run(policy.Plugin{Placement: placeFunc(lastLegal)}, ""))
		var containers []int
		for _, node := range result.Nodes {
			containers = append(containers, node.Containers)
		}
		if want := []int{0, 0, 2, 8}; !slices.Equal(containers, want) {
			t.Errorf("containers by node: %v, want %v", containers, want)
		}
		if got, want := result.Apps[0].Placed, "plugin mine chose n-2, of 3 legal nodes, with a score of 0.5"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if p := result.Plugins; len(p) != 1 || p[0].Hook != "place" || p[0].Calls != 10 {
			t.Errorf("plugins: %+v", p)
		}
	})
}

func TestADeclineIsTheAppsReasonAndIsNotAskedAgain(t *testing.T) {
	declines := policy.Answer{Reason: "too warm"}
	underYARN(t, tenTasks, func(t *testing.T, run func(policy.Plugin, string) (*report.Report, error)) {
		for want, plugin := range map[string]policy.Plugin{
			"plugin mine declined 4 legal nodes: too warm": {
				Placement: placeFunc(func(*policy.Cluster, *policy.Ask, policy.NodeSet) policy.Answer { return declines }),
			},
			"plugin mine left a node idle on which it fits: too warm": {Pick: pickFunc(func([]policy.Ask) policy.Answer { return declines })},
		} {
			result := must(t)(run(plugin, "1h"))
			app := result.Apps[0]
			if *app.Reason != (report.Reason{Code: report.PluginDeclined, Message: want}) || app.WaitByCause[report.PluginDeclined] < 3_590_000 {
				t.Errorf("got %+v after %v, want %q", app.Reason, app.WaitByCause, want)
			}
			if calls := result.Plugins[0].Calls; calls > 8 {
				t.Errorf("%d calls in an hour in which nothing changed", calls)
			}
		}
	})
}

func TestAPluginCanWaitForATime(t *testing.T) {
	underYARN(t, tenTasks, func(t *testing.T, run func(policy.Plugin, string) (*report.Report, error)) {
		result := must(t)(run(policy.Plugin{Placement: placeFunc(func(c *policy.Cluster, ask *policy.Ask, legal policy.NodeSet) policy.Answer {
			if c.TimeMs < 600_000 {
				return policy.Answer{RetryMs: 600_000 - c.TimeMs}
			}
			return lastLegal(c, ask, legal)
		})}, ""))
		if app := result.Apps[0]; app.WaitMs != 600_000 || app.Running != 10 {
			t.Errorf("waited %d ms, and runs %d", app.WaitMs, app.Running)
		}
	})
}

func TestPickChoosesAcrossQueues(t *testing.T) {
	apps := greedyA + "  - {name: y, user: v, queue: b, am: none, tasks: [{count: 99, resources: {memory: 2Gi}, duration: 1h}]}\n"
	underYARN(t, apps, func(t *testing.T, run func(policy.Plugin, string) (*report.Report, error)) {
		var first []policy.Ask
		result := must(t)(run(policy.Plugin{Pick: pickFunc(func(asks []policy.Ask) policy.Answer {
			if first == nil {
				first = asks
			}
			return chosen(slices.IndexFunc(asks, func(ask policy.Ask) bool { return ask.App == "y" }))
		})}, "2500ms"))
		if x, y := result.Apps[0].Running, result.Apps[1].Running; x != 0 || y < 8 {
			t.Errorf("x runs %d and y %d", x, y)
		}
		y := first[slices.IndexFunc(first, func(ask policy.Ask) bool { return ask.App == "y" })]
		if len(first) != 2 || y.Remaining[policy.Memory] != 99*2048*3600 || y.DurationMs != 3_600_000 || y.Queue != "root.b" || y.User != "v" {
			t.Errorf("offered %+v", first)
		}
	})
}

func TestSharesOrderAllocationAndSetPreemptionsTargets(t *testing.T) {
	late := "  - {name: y, user: v, queue: b, submit: 1m, am: none, tasks: [{count: 99, resources: {memory: 1Gi}, duration: forever}]}\n"
	quarterForA := policy.Plugin{Share: shareFunc(func(m *policy.Member) float64 {
		if m.Name == "root.a" || m.Name == "u" {
			return 0.25
		}
		if m.Name == "root.default" {
			return 0
		}
		return 0.75
	})}
	for _, apps := range []string{greedyA + strings.Replace(late, "1m", "0s", 1), greedyA + late} {
		underYARN(t, apps, func(t *testing.T, run func(policy.Plugin, string) (*report.Report, error)) {
			result := must(t)(run(quarterForA, "10m"))
			// Either scheduler's own rule gives each 16.
			if x, y := result.Apps[0].Running, result.Apps[1].Running; x < 8 || x > 9 || x+y != 32 {
				t.Errorf("x runs %d and y %d, want about 8 and 24", x, y)
			}
			i := slices.IndexFunc(result.Queues, func(q report.Queue) bool { return q.Path == "root.a" })
			if share := result.Queues[i].FairShare["memory"]; share != 8192 {
				t.Errorf("the share of root.a is %d", share)
			}
		})
	}
}

func TestSharesOrderTheUsersOfALeaf(t *testing.T) {
	apps := greedyA + strings.NewReplacer("x", "y", "user: u", "user: v").Replace(greedyA)
	underYARN(t, apps, func(t *testing.T, run func(policy.Plugin, string) (*report.Report, error)) {
		var seconds float64
		result := must(t)(run(policy.Plugin{Share: shareFunc(func(m *policy.Member) float64 {
			if m.Name == "v" {
				seconds = m.UsedSeconds[policy.Memory]
			}
			return map[string]float64{"root.a": 1, "v": 1}[m.Name]
		})}, "3900ms"))
		// The users are first heard of at the call at 1 s.
		if x, y := result.Apps[0].Running, result.Apps[1].Running; x > 4 || y < 12 || seconds < 9*1024 {
			t.Errorf("x runs %d and y %d, after %v MiB-seconds", x, y, seconds)
		}
	})
}

func TestImpossibleAnswersEndTheRun(t *testing.T) {
	node := func(id int) policy.Plugin {
		return policy.Plugin{Placement: placeFunc(func(*policy.Cluster, *policy.Ask, policy.NodeSet) policy.Answer { return chosen(id) })}
	}
	share := func(part float64) policy.Plugin {
		return policy.Plugin{Share: shareFunc(func(*policy.Member) float64 { return part })}
	}
	underYARN(t, tenTasks, func(t *testing.T, run func(policy.Plugin, string) (*report.Report, error)) {
		for want, plugin := range map[string]policy.Plugin{
			"it chose n-1, which is not among the legal nodes":   node(1),
			"it chose node 4, and there is no node with that ID": node(4),
			"it chose node -1": node(-1),
			"it chose ask 1, and the last one offered is 0":              {Pick: pickFunc(func([]policy.Ask) policy.Answer { return chosen(1) })},
			"plugin mine failed in share at 0s: it gave root.a a share ": share(math.NaN()),
			"a share of -32768 in memory":                                share(-1),
			"of memory under root, which has only 32768":                 share(0.51),
		} {
			_, err := run(plugin, "")
			wantError(t, err, PolicyFailed, want)
		}
	})
}

func TestAStepEndsAfterACostlyCall(t *testing.T) {
	engine := hostOf(policy.Plugin{Placement: placeFunc(lastLegal), Spent: func() (int64, []policy.Line) { return 50_000_000, nil }})
	var last int64
	must(t)(Run(t.Context(), engine, withModule(oneQueue+"nodes: [{name: n, count: 4, resources: {memory: 8Gi, vcores: 8}}]\napps:\n"+strings.Replace(tenTasks, "queue: a", "queue: default", 1), ""), func(p Progress) {
		if p.Containers > last+1 {
			t.Errorf("a step made %d calls", p.Containers-last)
		}
		last = p.Containers
	}))
	if last != 10 {
		t.Errorf("%d containers", last)
	}
}

func TestWhichModuleGetsWhichParameters(t *testing.T) {
	file := func(name string) scenario.File { return scenario.File{Name: name, Data: []byte("\x00asm " + name)} }
	const named = "plugins: {placement: {file: a.wasm, params: {k: 1}}}\n"
	for _, c := range []struct {
		plugins string
		files   []scenario.File
		option  *scenario.File
		want    string
	}{
		{plugins: "plugins: {placement: a.wasm}\n", files: []scenario.File{file("a.wasm")}, want: "a.wasm "},
		{plugins: named, files: []scenario.File{file("a.wasm")}, want: "a.wasm 1"},
		{plugins: named, files: []scenario.File{file("a.wasm"), file("b.wasm")}, want: "b.wasm "},
		{plugins: named, files: []scenario.File{file("a.wasm")}, option: new(file("b.wasm")), want: "b.wasm "},
		{plugins: named, files: []scenario.File{file("a.wasm")}, option: new(file("new/a.wasm")), want: "new/a.wasm 1"},
		{plugins: "plugins: {placement: {params: {k: 2}}}\n", option: new(file("b.wasm")), want: "b.wasm 2"},
		{plugins: "plugins: {placement: {params: {k: 2}}}\n", files: []scenario.File{file("b.wasm")}, want: "b.wasm 2"},
	} {
		input := textInput(oneQueue + "nodes: [{name: n}]\n" + c.plugins)
		input.Files, input.Placement = append(input.Files, c.files...), c.option
		result := must(t)(Run(t.Context(), NewEngine(Host{Plugins: func(module []byte, params map[string]string, _ int64) (*policy.Plugin, error) {
			return &policy.Plugin{Name: string(module[5:]) + " " + params["k"], Placement: placeFunc(lastLegal)}, nil
		}}), input, nil))
		if got := result.Plugins[0].Name; got != c.want {
			t.Errorf("%s with %d files and option %v: got %q, want %q", c.plugins, len(c.files), c.option != nil, got, c.want)
		}
	}

	_, err := Run(t.Context(), NewEngine(Host{}), textInput(oneQueue+named), nil)
	if failed, ok := errors.AsType[*Error](err); !ok || !slices.Equal(failed.Missing, []string{"a.wasm"}) {
		t.Errorf("got %#v", err)
	}
}
