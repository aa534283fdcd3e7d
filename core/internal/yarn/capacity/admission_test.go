package capacity_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// runBothWays runs a scenario on four nodes of 8 GiB, with and without skipping
// heartbeats. In its text, ~ stands for the scheduler's prefix and TASK for one that never ends.
func runBothWays(t *testing.T, until, text string) *report.Report {
	t.Helper()
	text = strings.NewReplacer("~", "yarn.scheduler.capacity.", "\t", "  ", "TASK", "tasks: [{duration: forever}]").Replace(text)
	file := scenario.File{Name: "scenario.yaml", Data: []byte("version: 1\nscheduler: capacity\nnodes: [{name: n, count: 4, resources: {memory: 8Gi, vcores: 8}}]" + text)}
	var reports [2]*report.Report
	for i := range reports {
		var err error
		if reports[i], err = core.Run(t.Context(), core.NewEngine(core.Host{}), core.Input{Files: []scenario.File{file}, Until: until, EveryHeartbeat: i == 1}, nil); err != nil {
			t.Fatal(err)
		}
	}
	if !reflect.DeepEqual(reports[0], reports[1]) {
		t.Errorf("skipping heartbeats changes the report:\n%+v\n%+v", reports[0], reports[1])
	}
	return reports[0]
}

// wantFates takes the reason of each app that was rejected or killed, and the queue of each other.
func wantFates(t *testing.T, r *report.Report, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, app := range r.Apps {
		if got[app.Name] = app.Queue; app.State == report.Rejected || app.State == report.Killed {
			got[app.Name] = string(app.Reason.Code)
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestAdmission(t *testing.T) {
	wantFates(t, runBothWays(t, "1m", `
config:
	yarn.acl.enable: true
	~root.queues: open,closed,off,brief
	~root.acl_submit_applications: " "
	~root.acl_administer_queue: " ops"
	~root.open.capacity: 1w
	~root.open.acl_submit_applications: "*"
	~root.open.maximum-applications: 2
	~root.open.maximum-allocation-mb: 2048
	~root.closed.capacity: 1w
	~root.off.capacity: 1w
	~root.off.state: STOPPED
	~root.brief.capacity: 1w
	~root.brief.maximum-application-lifetime: 10
	~queue-mappings: u:ana:open
users: {admin: {groups: [ops]}}
apps:
	- {name: mapped, user: ana, TASK}
	- {name: unmapped, user: bo, TASK}
	- {name: huge, queue: open, am: {memory: 4Gi}, TASK}
	- {name: second, queue: open, TASK}
	- {name: third, queue: open, TASK}
	- {name: outsider, queue: closed, TASK}
	- {name: insider, user: admin, queue: closed, TASK}
	- {name: stopped, user: admin, queue: off, TASK}
	- {name: parent, user: admin, queue: root, TASK}
	- {name: brief, user: admin, queue: brief, lifetime: 1h, TASK}
events:
	- {at: 5s, moveApp: {app: mapped, queue: closed}}
	- {at: 5s, moveApp: {app: insider, queue: open}}
`), map[string]string{
		"mapped": "root.open", "unmapped": "unknown-queue", "huge": "above-max-allocation", "second": "root.open", "third": "max-applications",
		"outsider": "acl", "insider": "root.closed", "stopped": "queue-stopped", "parent": "unknown-queue", "brief": "lifetime",
	})
}

func TestQueuesComeAndGo(t *testing.T) {
	r := runBothWays(t, "5m", `
config:
	yarn.resourcemanager.scheduler.monitor.enable: true
	yarn.resourcemanager.scheduler.monitor.policies:
		- org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy
		- org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.QueueManagementDynamicEditPolicy
	~auto-queue-creation-v2.queue-expiration-time: 30
	~root.queues: teams,users
	~root.teams.capacity: 50
	~root.teams.auto-queue-creation-v2.enabled: true
	~root.teams.auto-queue-creation-v2.template.maximum-application-lifetime: 20
	~root.users.capacity: 50
	~root.users.auto-create-child-queue.enabled: true
	~root.users.leaf-queue-template.capacity: 100
	~queue-mappings: u:%user:users.%user
apps:
	- {name: founder, queue: root.teams.x, TASK}
	- {name: follower, queue: root.teams.x, TASK}
	- {name: passing, queue: root.teams.y, tasks: [{duration: 5s}]}
	- {name: first, user: ana, tasks: [{duration: 5s}]}
	- {name: next, user: bo, TASK}
	- {name: direct, user: bo, queue: root.users.bo, TASK}
`)
	wantFates(t, r, map[string]string{
		"founder": "root.teams.x", "follower": "lifetime", "passing": "root.teams.y", "first": "root.users.ana", "next": "root.users.bo", "direct": "placement-rule",
	})
	want := map[string]int64{"root": 32_768, "root.teams": 16_384, "root.teams.x": 16_384, "root.users": 16_384, "root.users.ana": 0, "root.users.bo": 16_384}
	if got := guarantees(r); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func guarantees(r *report.Report) map[string]int64 {
	byPath := map[string]int64{}
	for _, q := range r.Queues {
		byPath[q.Path] = q.Guaranteed["memory"]
	}
	return byPath
}

func TestRefresh(t *testing.T) {
	r := runBothWays(t, "1m", `
config: {~root.queues: "a,b", ~root.a.capacity: 50, ~root.b.capacity: 50, ~root.a.max-parallel-apps: 1}
apps:
	- {name: a, count: 2, queue: a, TASK}
	- {name: stranded, queue: b, tasks: [{name: one, duration: 20s}, {after: one, duration: 1s}]}
events:
	- {at: 5s, refresh: {config: {~root.a.capacity: 75}}}
	- {at: 10s, refresh: {config: {~root.queues: a, ~root.a.capacity: 100, ~root.b.state: STOPPED, ~root.a.max-parallel-apps: 2}}}
`)
	if f := r.Findings[0]; f.Code != "refresh-refused" || !strings.Contains(f.Message, "sum to 125, not 100 (a 75, b 50) (scenario.yaml:9)") {
		t.Errorf("got %v", r.Findings)
	}
	if second := r.Apps[1]; second.StartMs == nil || *second.StartMs/1000 != 10 || guarantees(r)["root.a"] != 32_768 {
		t.Errorf("the second refresh should start %+v", second)
	}
	if stranded := r.Apps[2]; stranded.Running != 1 || stranded.Pending != 1 || r.Queues[0].Used["memory"] != 5*1024 {
		t.Errorf("%+v should keep its AM and get nothing more; root holds %v", stranded, r.Queues[0].Used)
	}
}

func TestRefreshThatYARNCannotUndo(t *testing.T) {
	const change = `
config: {~root.queues: a, ~root.a.capacity: 100}
events: [{at: 5s, refresh: {config: {~queue-mappings: "u:ana:nowhere", ~root.a.capacity: `
	for rest, want := range map[string]struct {
		code string
		aMB  int64
	}{
		`100, ~root.a.user-limit-factor: 2}}}]`:             {"refresh-refused", 32_768},
		`50, ~root.b.capacity: 50, ~root.queues: "a,b"}}}]`: {"refresh-half-applied", 16_384},
	} {
		r := runBothWays(t, "1m", change+rest)
		if len(r.Findings) != 1 || r.Findings[0].Code != want.code || guarantees(r)["root.a"] != want.aMB {
			t.Errorf("%s: got %v and %v, want %v", rest, r.Findings, guarantees(r), want)
		}
	}
}

func TestTraceGoesToLeavesThatCanRunIt(t *testing.T) {
	for want, config := range map[string]string{
		"root.c":         "~root.queues: 'a,b,c,d', ~root.a.capacity: 0, ~root.b.capacity: 30, ~root.b.state: STOPPED, ~root.c.capacity: 40, ~root.d.capacity: 30, ~root.d.default-node-label-expression: gpu",
		"root.all.trace": "~root.queues: all, ~root.all.capacity: 100, ~root.all.auto-queue-creation-v2.enabled: true",
	} {
		files := []scenario.File{
			{Name: "scenario.yaml", Data: []byte("version: 1\ntraces: [{file: day.tsv}]\nconfig: {" + strings.ReplaceAll(config, "~", "yarn.scheduler.capacity.") + "}")},
			{Name: "day.tsv", Data: []byte("job0\t1\t1\t100\t0\t0\njob1\t2\t1\t100\t0\t0\n")},
		}
		r, err := core.Run(t.Context(), core.NewEngine(core.Host{}), core.Input{Files: files, Nodes: 2}, nil)
		if err != nil {
			t.Fatal(err)
		}
		wantFates(t, r, map[string]string{"job0": want, "job1": want})
	}
}
