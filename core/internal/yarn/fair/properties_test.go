package fair_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
)

var seeds = flag.Int("seeds", 40, "how many random scenarios each property is tried on")

// dice writes random scenarios that use every feature.
type dice struct{ *rand.Rand }

func (d dice) of(choices ...string) string { return choices[d.IntN(len(choices))] }

// maybe fills in the format one time in three, and is otherwise empty.
func (d dice) maybe(format string, choices ...string) string {
	if d.IntN(3) > 0 {
		return ""
	}
	return fmt.Sprintf(format, d.of(choices...))
}

func (d dice) element(name string, choices ...string) string {
	return d.maybe("<"+name+">%s</"+name+">", choices...)
}

func (d dice) queue(name, inside string) string {
	if inside == "" {
		inside = d.element("maxAMShare", "-1", "0.2", "1") + d.element("schedulingPolicy", "fair", "fifo")
	}
	return fmt.Sprintf("<queue name=%q>%s</queue>", name, inside+
		d.element("weight", "0", "0.5", "3")+d.element("maxRunningApps", "1", "2", "4")+
		d.element("minResources", "4096 mb, 0 vcores", "12288 mb, 6 vcores")+d.element("maxResources", "60%", "20480 mb, 9 vcores")+
		d.element("minSharePreemptionTimeout", "0", "7")+d.element("fairSharePreemptionTimeout", "2", "45")+
		d.element("fairSharePreemptionThreshold", "0.3", "1")+d.element("allowPreemptionFrom", "true", "true", "false"))
}

func (d dice) allocations() string {
	return "<allocations>" + d.element("defaultQueueSchedulingPolicy", "drf") + d.element("userMaxAppsDefault", "2") +
		d.element("defaultFairSharePreemptionTimeout", "5") + d.queue("a", "") + d.queue("b", d.maybe("%s", d.queue("z", ""))) +
		d.queue("p", d.queue("x", "")+d.queue("y", "")+d.element("maxChildResources", "30%")) + "</allocations>"
}

func (d dice) queueName() string {
	return d.of("a", "a", "b", "p.x", "p.y", "p.new", "default", "fresh.leaf")
}

func (d dice) app(i int) string {
	var stages []string
	for stage := range 1 + d.IntN(3) {
		stages = append(stages, fmt.Sprintf("{name: s%d, count: %d, duration: %s, resources: {memory: %s, vcores: %s}%s%s}",
			stage, 1+d.IntN(14), d.of("3s", "20s", "47s", "4m", "4m", "forever"), d.of("1Gi", "1500", "2Gi", "5Gi"), d.of("1", "1", "3"),
			d.maybe(", priority: %s", "1", "2"), d.maybe(", %s", "hosts: [m-0]", "hosts: [m-1, n-1]", "racks: [/b]")))
	}
	return fmt.Sprintf("  - {name: app%d, user: %s, queue: %s, submit: %dms%s, tasks: [%s]}\n",
		i, d.of("ana", "ben", "cam"), d.queueName(), d.IntN(400)*250, d.maybe(", am: %s", "none", "{memory: 2Gi}"), strings.Join(stages, ", "))
}

func randomInput(seed int) core.Input {
	d := dice{rand.New(rand.NewPCG(uint64(seed), 4))}
	text := "config:\n  yarn.scheduler.fair.preemption: " + d.of("true", "false") + "\n"
	for _, setting := range [][]string{
		{"assignmultiple", "true"}, {"dynamic.max.assign", "false"}, {"max.assign", "2"}, {"sizebasedweight", "true"},
		{"update-interval-ms", "300", "4000", "40000"}, {"reservable-nodes", "0.5", "1"}, {"waitTimeBeforeKill", "0", "2250"},
		{"preemption.cluster-utilization-threshold", "0.2"}, {"waitTimeBeforeNextStarvationCheck", "0"},
	} {
		text += d.maybe("  yarn.scheduler.fair."+setting[0]+": %s\n", setting[1:]...)
	}
	text += d.maybe("  yarn.scheduler.fair.locality.threshold.node: 0.5\n  yarn.scheduler.fair.locality.threshold.rack: %s\n", "0", "1")
	text += d.maybe("  yarn.scheduler.fair.continuous-scheduling-enabled: true\n  yarn.scheduler.fair.continuous-scheduling-sleep-ms: 350\n"+
		"  yarn.scheduler.fair.locality-delay-node-ms: 4000\n  yarn.scheduler.fair.locality-delay-rack-ms: %s\n", "-1", "0", "20000")
	text += fmt.Sprintf("nodes:\n  - {name: m, count: %d, rack: /a, resources: {memory: 8Gi, vcores: 8}}\n", 2+d.IntN(3))
	text += "  - {name: n, count: 2, rack: /b, resources: {memory: " + d.of("4Gi", "12Gi") + ", vcores: 4}}\napps:\n"
	for i := range 3 + d.IntN(8) {
		text += d.app(i)
	}
	text += "events:\n"
	for _, event := range []string{
		"removeNode: m-1", "drainNode: n-0", "addNodes: [{name: late, count: 2}]", "killApp: app0", "refresh: {files: [next.xml]}",
		"moveApp: {app: app1, queue: " + d.queueName() + "}", "moveApp: {app: app2, queue: a}",
	} {
		if d.IntN(3) == 0 {
			text += fmt.Sprintf("  - {at: %dms, %s}\n", d.IntN(800)*250, event)
		}
	}
	text += "  - {at: 5m, refresh: {files: [next.xml]}}\n"
	return input(d.allocations(), text, d.allocations())
}

func forEachSeed(t *testing.T, check func(t *testing.T, in core.Input)) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			in := randomInput(seed)
			if check(t, in); t.Failed() {
				for _, file := range in.Files {
					t.Logf("%s:\n%s", file.Name, file.Data)
				}
			}
		})
	}
}

// A scenario whose tasks never end can preempt for ever, so most properties are tried up to a time.
const horizon = "20m"

func TestSkippingHeartbeatsAndTicksChangesNothing(t *testing.T) {
	forEachSeed(t, func(t *testing.T, in core.Input) {
		for _, in.Until = range []string{horizon, ""} {
			in.EveryHeartbeat = false
			skipping := run(t, in)
			if skipping.TimeMs > 3600_000 {
				continue
			}
			in.EveryHeartbeat = true
			if diff := cmp.Diff(run(t, in), skipping); diff != "" {
				t.Fatalf("until %q (-every +skipping):\n%s", in.Until, diff)
			}
		}
	})
}

func TestSeekingGivesTheReportOfARunToThatMoment(t *testing.T) {
	forEachSeed(t, func(t *testing.T, in core.Input) {
		in.Until, in.Checkpoints = horizon, true
		engine := core.NewEngine(core.Host{})
		send(t, engine, core.Request{Load: &in})
		for !send(t, engine, core.Request{Step: &core.StepRequest{Work: 200}}).Progress.Done {
			continue
		}
		send(t, engine, core.Request{Seek: &core.SeekRequest{TimeMs: 130_250}})
		replayed, err := core.Finish(t.Context(), engine, nil)
		if err != nil {
			t.Fatal(err)
		}
		in.Until = "130250ms"
		if diff := cmp.Diff(run(t, in), replayed); diff != "" {
			t.Error(diff)
		}
	})
}

func TestTheBooksBalanceAndEveryWaitHasAReason(t *testing.T) {
	forEachSeed(t, func(t *testing.T, in core.Input) {
		in.Until = "100s"
		r := run(t, in)
		for _, name := range []string{"memory", "vcores"} {
			var onNodes, inApps int64
			for _, node := range r.Nodes {
				if onNodes += node.Used[name]; node.Used[name] > node.Capacity[name] {
					t.Errorf("%s is overfull: %v", node.Name, node.Used)
				}
			}
			for _, app := range r.Apps {
				inApps += app.Used[name]
			}
			if root := r.Queues[0].Used[name]; root != onNodes || root != inApps {
				t.Errorf("%s: the root holds %d, the nodes %d and the apps %d", name, root, onNodes, inApps)
			}
		}
		for _, app := range r.Apps {
			if app.Pending > 0 && (app.Reason == nil || app.Reason.Message == "") {
				t.Errorf("%s waits with no reason", app.Name)
			}
		}
	})
}

func TestARunEndsOnlyWhenNothingMoreWouldHappen(t *testing.T) {
	forEachSeed(t, func(t *testing.T, in core.Input) {
		ended := run(t, in)
		if hasFinding(ended.Findings, "never-settles") {
			return
		}
		for _, app := range ended.Apps {
			if app.Reason != nil && app.Reason.Code == report.LocalityDelay {
				t.Errorf("%s is left waiting for locality", app.Name)
			}
		}
		in.Until = fmt.Sprintf("%dms", ended.TimeMs+3600_000)
		if later := run(t, in); later.Digest != ended.Digest {
			t.Errorf("the run ended at %d ms, but more is decided in the hour after", ended.TimeMs)
		}
	})
}
