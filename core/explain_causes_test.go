package core

import (
	"slices"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core/report"
)

const (
	onlyA      = "root.queues=a; root.a.capacity=100; "
	aAndB      = "root.queues=a,b; root.a.capacity=50; root.b.capacity=50; root.b.user-limit-factor=2; maximum-am-resource-percent=0.5; "
	monitorOn  = "yarn.resourcemanager.scheduler.monitor.enable=true; "
	preemption = "yarn.resourcemanager.monitor.capacity.preemption."
	gpuNode    = "nodes: [{name: n}, {name: g, label: gpu}]"
)

func explainX(t *testing.T, files ...string) *report.Explanation {
	t.Helper()
	e, err := Explain(t.Context(), NewEngine(Host{}), namedTexts(files...), ExplainRequest{App: "x"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func wantFinding(t *testing.T, want string, files ...string) {
	t.Helper()
	verdict, err := Check(t.Context(), NewEngine(Host{}), CheckRequest{Input: namedTexts(files...)})
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(verdict.Findings, func(f report.Finding) bool { return strings.Contains(f.Message, want) }) {
		t.Errorf("no finding says %q: %v", want, verdict.Findings)
	}
}

func TestALabelWithoutCapacityIsNamedAndGivenSome(t *testing.T) {
	const bHasIt = "root.accessible-node-labels.gpu.capacity=100; root.b.accessible-node-labels.gpu.capacity="
	for _, c := range []reasonCase{
		{config: onlyA, says: "no queue has capacity on that label", fix: "root.a.accessible-node-labels.gpu.capacity 100"},
		{config: aAndB + bHasIt + "100", says: "root.a has no capacity on that label",
			fix: "root.a.accessible-node-labels.gpu.capacity 10 and root.b.accessible-node-labels.gpu.capacity 90"},
		{config: "root.queues=a,b; root.a.capacity=1w; root.b.capacity=1w; root.b.accessible-node-labels.gpu.capacity=1w", says: "root.a has no capacity",
			fix: "root.a.accessible-node-labels.gpu.capacity 1w"},
	} {
		c.code, c.apps, c.rest = report.Label, subject("label: gpu"), gpuNode
		c.check(t, "queues.txt", assignments(c.config), "s.yaml", c.workload())
	}
	wantFinding(t, "no queue has capacity on label gpu", "queues.txt", assignments(onlyA), "s.yaml", gpuNode)
}

func TestAnEditSaysThatItsSettingIsUnset(t *testing.T) {
	e := explainX(t, "queues.txt", assignments(onlyA), "s.yaml", gpuNode+"\napps: ["+subject("label: gpu")+"]")
	for _, edit := range e.Fixes[0].Edits {
		if !edit.Unset || edit.Value != "" || edit.To != "100" {
			t.Errorf("got %+v", edit)
		}
	}
}

func TestTheRootsCapacityOnALabelIsQuotedAsWritten(t *testing.T) {
	input := namedTexts("queues.txt", assignments(onlyA+"root.accessible-node-labels.default.capacity=-1"))
	_, err := Check(t.Context(), NewEngine(Host{}), CheckRequest{Input: input})
	wantError(t, err, Refused, "default.capacity is -1, but Hadoop reads any value for the root as 100; delete the line")
}

func TestOnlyAnAppThatIsLaterPays(t *testing.T) {
	for name, rivals := range map[string]string{
		"an app without tasks":       "{name: first, queue: a, session: true}, ",
		"a follower of the app":      "{name: first, queue: a, tasks: [{duration: 5m}]}, {name: next, queue: a, after: x, tasks: [{duration: 10s}]}, ",
		"an app that runs unchanged": idler,
	} {
		e := explainX(t, "queues.txt", assignments(onlyA), "s.yaml", "nodes: [{name: n}]\napps: ["+rivals+subject("am: {memory: 2Gi}")+"]")
		if len(e.Fixes) == 0 {
			t.Errorf("%s: no fix. %s", name, e.Note)
		}
		for _, fix := range e.Fixes {
			if fix.Delayed > 0 {
				t.Errorf("%s: %s", name, fix.Message)
			}
		}
	}
}

func TestAContainerThatIsTooLargeIsNotBlamedOnAFullCluster(t *testing.T) {
	const big = "nodes: [{name: n, resources: {memory: 40Gi, vcores: 16}}]\n" +
		"config: {yarn.scheduler.maximum-allocation-mb: 40960, yarn.scheduler.maximum-allocation-vcores: 16}"
	executors := func(memory string) string {
		return subject("executors: {resources: {memory: " + memory + ", vcores: 5}, count: 2}, tasks: [{count: 100, duration: 1m}]")
	}
	for _, c := range []reasonCase{
		{code: report.NoNodeFits, apps: executors("18Gi"), fix: "With executors of 17Gi for x, it finishes at 10m2",
			says: "18,432 MB of memory + 1,843 MB of overhead = 20,275 MB, which YARN rounds up to 20,480 MB"},
		{code: report.NoNodeFits, apps: subject("tasks: [{count: 2, resources: {memory: 20Gi}, duration: 1m}]"), fix: "With tasks of 19Gi for x",
			says: "40,960 MB − 1,024 MB for this app's AM − 20,480 MB for its other containers = 19,456 MB free"},
		{code: report.AboveMaxAllocation, apps: executors("40Gi"), fix: "With executors of 36Gi for x", says: "40,960 MB of memory + 4,096 MB of overhead"},
	} {
		c.rest = big
		c.check(t, "queues.txt", assignments(onlyA), "s.yaml", c.workload())
		c.check(t, "fair.xml", "<allocations><queue name='a'/></allocations>", "s.yaml", c.workload())
	}
}

func TestAnOverrideChangesAJobOfATrace(t *testing.T) {
	files := []string{"queues.txt", assignments(onlyA), "s.yaml", "nodes: [{name: n}]", "jobs.csv", "name,queue,submit,tasks,memory,duration\nx,a,0,1,8192,60\n"}
	e := explainX(t, files...)
	if want := "version: 1\noverrides:\n  - app: x\n    tasks:\n      memory: 7Gi\n    stage: 1\n"; e.Fixes[0].Scenario != want {
		t.Fatalf("got %+v", e.Fixes[0])
	}
	if after := mustRun(t, namedTexts(append(files, "fix.yaml", e.Fixes[0].Scenario)...)); after.Apps[0].State != report.Finished {
		t.Errorf("got %+v", after.Apps[0])
	}
}

func TestAnOverrideThatDoesNotFitIsRefused(t *testing.T) {
	for override, want := range map[string]string{
		"app: y, queue: a":                 `no entry of apps and no job of a trace has that name`,
		"app: x, executors: {memory: 1Gi}": "has no executors",
		"app: x, stage: 2":                 "has no stage of that number",
	} {
		input := namedTexts("queues.txt", assignments(onlyA), "s.yaml", "nodes: [{name: n}]\napps: ["+subject("")+"]\noverrides: [{"+override+"}]")
		_, err := Run(t.Context(), NewEngine(Host{}), input, nil)
		wantError(t, err, Unreadable, want)
	}
}

func TestAnAppWaitsOnAClusterWithNoRunningNode(t *testing.T) {
	const nodes = `{"nodes": {"node": [{"id": "h:8041", "state": "UNHEALTHY", "usedMemoryMB": 0, "availMemoryMB": 0}]}}`
	for _, config := range [][]string{{"queues.txt", assignments(onlyA)}, {"fair.xml", "<allocations><queue name='a'/></allocations>"}} {
		e := explainX(t, append(config, "nodes.json", nodes, "s.yaml", "apps: ["+subject("")+"]")...)
		if e.State != report.Accepted || e.Reason.Message != "the cluster has no running node: h:8041 is unhealthy" || len(e.Fixes) != 1 {
			t.Errorf("got %+v", e)
		}
	}
}

func TestEachObstacleToTheCapacitySchedulersPreemption(t *testing.T) {
	const (
		largeTasks = "{name: hog, user: other, queue: b, am: none, tasks: [{count: 4, resources: {memory: 4Gi}, duration: forever}]}, "
		sameQueue  = "{name: hog, user: other, queue: a, am: none, tasks: [{count: 16, duration: forever}]}, "
	)
	for _, c := range []reasonCase{
		{config: aAndB, apps: hog, says: "monitor.enable is unset", fix: "monitor.enable true"},
		{config: aAndB + monitorOn + preemption + "observe_only=true", apps: hog, says: "observe_only is true", cites: "observe_only", fix: "observe_only false"},
		{config: aAndB + monitorOn + "root.disable_preemption=true", apps: hog,
			says: "disable_preemption is true for root", cites: "disable_preemption", fix: "root.b.disable_preemption false"},
		{config: aAndB + monitorOn + "yarn.resourcemanager.scheduler.monitor.policies=org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy",
			apps: hog, says: "leaves out Proportional", cites: "policies", fix: "ProportionalCapacityPreemptionPolicy"},
		{config: aAndB + monitorOn + preemption + "max_ignored_over_capacity=1", apps: hog,
			says: "(1 + max_ignored_over_capacity 1) = 16,384 MB", cites: "max_ignored", fix: "max_ignored_over_capacity 0.85"},
		{config: aAndB + monitorOn, apps: largeTasks, says: "1,638 MB, which is less than any task of root.b", fix: "total_preemption_per_round 0.3"},
		{config: aAndB + monitorOn + preemption + "max_wait_before_kill=3600000", apps: hog,
			says: "preemption waits 1h00m before it kills", cites: "max_wait", fix: "max_wait_before_kill 15000"},
		{config: onlyA + monitorOn + "root.a.minimum-user-limit-percent=50; maximum-am-resource-percent=0.5", apps: sameQueue,
			says: "intra-queue-preemption.enabled is unset", fix: "intra-queue-preemption.enabled true"},
	} {
		c.code, c.apps = report.ClusterFull, c.apps+subject("")
		c.check(t, "queues.txt", assignments(c.config), "s.yaml", c.workload())
	}
}

func TestEachObstacleToTheFairSchedulersPreemption(t *testing.T) {
	const (
		on      = "config: {yarn.scheduler.fair.preemption: true}"
		timeout = "<defaultFairSharePreemptionTimeout>10</defaultFairSharePreemptionTimeout>\n"
		queues  = "<queue name='a'/><queue name='b'/>"
		team    = "<queue name='team'><maxResources>50%</maxResources>" + queues + "</queue>"
	)
	for _, c := range []reasonCase{
		{code: report.ClusterFull, config: timeout + queues, says: "yarn.scheduler.fair.preemption is unset", fix: "With yarn.scheduler.fair.preemption true, "},
		{code: report.ClusterFull, config: queues, rest: on, says: "fairSharePreemptionTimeout is unset", fix: "fairSharePreemptionTimeout 30 for root.a"},
		{code: report.ClusterFull, config: timeout + "<queue name='a'/><queue name='b'><allowPreemptionFrom>false</allowPreemptionFrom></queue>", rest: on,
			says: "allowPreemptionFrom is false for root.b", cites: "allowPreemptionFrom", fix: "allowPreemptionFrom true for root.b"},
		{code: report.ClusterFull, config: timeout + "<defaultFairSharePreemptionThreshold>0.1</defaultFairSharePreemptionThreshold>" + queues, rest: on,
			says: "fairSharePreemptionThreshold 0.1 × its own fair share", cites: "Threshold", fix: "fairSharePreemptionThreshold 0.3 for root.a"},
		{code: report.QueueMax, config: timeout + team, rest: on, apps: strings.Replace(hog, "queue: b", "queue: team.b", 1) + subject("queue: team.a"),
			says: "50% of the cluster is in use, and preemption acts only above its cluster-utilization-threshold of 80%", fix: "cluster-utilization-threshold 0.4"},
	} {
		if c.apps == "" {
			c.apps = hog + subject("")
		}
		c.check(t, "fair.xml", "<allocations>\n"+c.config+"\n</allocations>", "s.yaml", c.workload())
	}
}

func TestPreemptionInVainNamesTheLimit(t *testing.T) {
	const workload = `nodes: [{name: n, count: 2}]
apps:
  - {name: VICTIM, queue: b, am: none, tasks: [{count: 64, duration: 2m}]}
  - {name: WAITER, queue: a, submit: 20s, am: {memory: 2Gi}, tasks: [{duration: 1m}]}
`
	for _, c := range []struct {
		config []string
		code   report.ReasonCode
		fix    string
	}{
		{[]string{"on.yaml", "config: {yarn.scheduler.fair.preemption: true}", "fair.xml", "<allocations><defaultFairSharePreemptionTimeout>5</defaultFairSharePreemptionTimeout>" +
			"<queue name='a'><maxAMShare>0.2</maxAMShare></queue><queue name='b'/></allocations>"}, report.QueueAMLimit, "maxAMShare 0.25"},
		{[]string{"queues.txt", assignments(aAndB + monitorOn + "reservations-continue-look-all-nodes=false; root.a.maximum-capacity=10; root.a.capacity=10; root.b.capacity=90; " +
			preemption + "max_ignored_over_capacity=0")}, report.QueueMax, "root.a.maximum-capacity 20"},
	} {
		for waiter, victim := range map[string]string{"x": "other", "other": "x"} {
			e := explainX(t, append(c.config, "s.yaml", strings.NewReplacer("VICTIM", victim, "WAITER", waiter).Replace(workload))...)
			if v := e.InVain; v == nil || v.Waiting != waiter || v.Reason.Code != c.code || !strings.Contains(v.Message, v.Reason.Message) {
				t.Errorf("%s waits at %s: got %+v", waiter, c.code, v)
			}
			if waiter == "x" && !slices.ContainsFunc(e.Fixes, func(f report.Fix) bool { return strings.Contains(f.Message, c.fix) }) {
				t.Errorf("want the fix %q, got %+v", c.fix, e.Fixes)
			}
		}
	}
}

func TestPreemptionThatMakesRoomIsNotInVain(t *testing.T) {
	e := explainX(t, "queues.txt", assignments(aAndB+monitorOn), "s.yaml", "nodes: [{name: n, count: 2}]\napps: ["+hog+subject("")+"]")
	if e.InVain != nil || e.Outcome.State != report.Finished {
		t.Errorf("got %+v, and %+v", e.InVain, e.Outcome)
	}
}

func TestStormsTotalsLeaveOutBlacklistedSupervisors(t *testing.T) {
	e := explainX(t, "s.yaml", `nodes: [{name: s, count: 3, slots: 8, resources: {cpu: 400, memory: 3200}}]
events: [{at: 0s, drainNode: s-1}, {at: 0s, drainNode: s-2}]
topologies: [{name: x, submit: 1s, components: [{name: s, parallelism: 12, onHeap: 256}]}]`)
	arithmetic := strings.Join(e.Arithmetic, "\n")
	if !strings.Contains(e.Reason.Message, "2 of 3 supervisors are blacklisted") || !strings.Contains(arithmetic, "s-1 and s-2") || strings.Contains(arithmetic, "9,600") {
		t.Errorf("got %v\n%s", e.Reason, arithmetic)
	}
}
