package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/report/yarnview"
	"github.com/fairground-sim/fairground/server/internal/store"
)

const twoApps = `version: 1
apps:
  - {name: early, user: ana, queue: a, tasks: [{name: t, count: 3, resources: {memory: 2Gi}, duration: 1m}]}
  - {name: late, user: bo, queue: a, submit: 5m, tasks: [{name: t, resources: {memory: 1Gi}, duration: 1h}]}
events: [{at: 6m, removeNode: node-1}]`

func TestYARNViewsShowAnyMoment(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *store.Store) {
		server := newAPI(t, db, nil)
		path := submit(t, server, upload(evaluations+twoNodes+"&until=10m", "q.xml", queues("100"), "s.yaml", twoApps))
		await[store.Evaluation](t, server, path)
		view := func(at, name string) *http.Request { return get(path + "/at/" + at + "/ws/v1/cluster/" + name) }

		for _, at := range []string{"end", "30s", "0s", "4m", "30s", "330s"} {
			until := strings.Replace(at, "end", "10m", 1)
			want := decode[report.Report](t, do(server, upload(sized+"&until="+until, "q.xml", queues("100"), "s.yaml", twoApps)), 200)
			got := decode[struct{ ClusterMetrics yarnview.ClusterMetricsInfo }](t, do(server, view(at, "metrics")), 200).ClusterMetrics
			if got.AllocatedMB != want.Queues[0].Used["memory"] || got.AppsSubmitted != len(want.Apps) || got.ActiveNodes != len(want.Nodes) {
				t.Errorf("at %s the metrics are %+v, and the report %+v", at, got, want)
			}
		}

		for query, want := range map[string]string{
			"": "[early late]", "states=finished,KILLED": "[early]", "states=RUNNING&states=ACCEPTED": "[late]", "user=ana": "[early]",
			"queue=a&limit=1": "[early]", "queue=root.b": "[]", "finalStatus=SUCCEEDED": "[early]", "startedTimeBegin=1700000000001": "[late]",
			"finishedTimeBegin=1": "[early]", "applicationTypes=SPARK": "[]", "name=late&user.name=x": "[late]",
		} {
			var names []string
			for _, app := range decode[struct {
				Apps struct{ App []yarnview.AppInfo }
			}](t, do(server, view("end", "apps?"+query)), 200).Apps.App {
				names = append(names, app.Name)
			}
			if got := fmt.Sprint(names); got != want {
				t.Errorf("%s lists %s, want %s", query, got, want)
			}
		}
		if lost := decode[struct{ Node yarnview.NodeInfo }](t, do(server, view("7m", "nodes/node-1:8041")), 200).Node; lost.State != "LOST" {
			t.Errorf("got %+v", lost)
		}
		expectStatus(t, do(server, view("7m", "nodes/node-1%3A8041")), http.StatusOK)
		expectProblem(t, do(server, view("end", "apps?states=ASLEEP")), 400, "bad-request", "RUNNING")
		expectProblem(t, do(server, view("1m", "apps/application_1700000000000_0002")), 404, "not-found", "0002")
		expectProblem(t, do(server, view("11m", "apps")), 400, "unreadable", "after the end")
		expectProblem(t, do(server, view("soon", "apps")), 400, "unreadable", "soon")

		storm := submit(t, server, upload(evaluations, "s.yaml", "version: 1\nscheduler: storm\nnodes: [{name: s, slots: 1, resources: {cpu: 100, memory: 1Gi}}]"))
		await[store.Evaluation](t, server, storm)
		expectProblem(t, do(server, get(storm+"/at/end/ws/v1/cluster/apps")), 409, "not-yarn", "Storm")
	})
}
