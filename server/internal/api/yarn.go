package api

import (
	"context"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/report/yarnview"
	"github.com/fairground-sim/fairground/core/scenario"
	"github.com/fairground-sim/fairground/server/internal/problem"
)

// Moment is the path of a simulated ResourceManager.
type Moment struct {
	ByID
	Time   string `path:"time" maxLength:"100" example:"end" doc:"A virtual time such as 10m, or end."`
	Caller string `query:"user.name" doc:"Hadoop's simple authentication. Every user sees the same."`
}

func (m *Moment) moment() *Moment { return m }

// Each of these replies has the outer object that YARN gives it.
type (
	infoView struct {
		Info yarnview.ClusterInfo `json:"clusterInfo"`
	}
	metricsView struct {
		Metrics yarnview.ClusterMetricsInfo `json:"clusterMetrics"`
	}
	schedulerView struct {
		Scheduler schedulerTypeInfo `json:"scheduler"`
	}
	schedulerTypeInfo struct {
		Info yarnview.SchedulerInfo `json:"schedulerInfo"`
	}
	nodesView struct {
		Nodes nodesInfo `json:"nodes"`
	}
	nodesInfo struct {
		Node []yarnview.NodeInfo `json:"node,omitempty"`
	}
	nodeView struct {
		Node yarnview.NodeInfo `json:"node"`
	}
	appsView struct {
		Apps appsInfo `json:"apps"`
	}
	appsInfo struct {
		App []yarnview.AppInfo `json:"app,omitempty"`
	}
	appView struct {
		App yarnview.AppInfo `json:"app"`
	}
	appStateView struct {
		State string `json:"state"`
	}
	statisticsView struct {
		Statistics statisticsInfo `json:"appStatInfo"`
	}
	statisticsInfo struct {
		Items []statisticsItem `json:"statItem"`
	}
	statisticsItem struct {
		State string `json:"state"`
		Type  string `json:"type"`
		Count int    `json:"count"`
	}
)

func (s *server) addYARNViews() {
	info := func(all *yarnview.Cluster, _ *Moment) (infoView, error) { return infoView{all.Info}, nil }
	addView(s, "yarnCluster", "", "The ResourceManager itself", info)
	addView(s, "yarnInfo", "/info", "The ResourceManager itself", info)
	addView(s, "yarnMetrics", "/metrics", "The cluster's counters", func(all *yarnview.Cluster, _ *Moment) (metricsView, error) {
		return metricsView{all.Metrics}, nil
	})
	addView(s, "yarnScheduler", "/scheduler", "The tree of queues", func(all *yarnview.Cluster, _ *Moment) (schedulerView, error) {
		return schedulerView{schedulerTypeInfo{all.Scheduler}}, nil
	})
	addView(s, "yarnNodes", "/nodes", "The nodes", viewNodes)
	addView(s, "yarnNode", "/nodes/{node}", "One node", func(all *yarnview.Cluster, in *nodePath) (nodeView, error) {
		node, err := find(all.Nodes, "node", in.Node, func(n *yarnview.NodeInfo) string { return n.ID })
		return nodeView{node}, err
	})
	addView(s, "yarnApps", "/apps", "The apps submitted so far", viewApps)
	addView(s, "yarnApp", "/apps/{app}", "One app", viewApp)
	addView(s, "yarnAppState", "/apps/{app}/state", "One app's state", func(all *yarnview.Cluster, in *appPath) (appStateView, error) {
		view, err := viewApp(all, in)
		return appStateView{view.App.State}, err
	})
	addView(s, "yarnAppStatistics", "/appstatistics", "The count of apps in each state", viewStatistics)
}

func addView[In any, Out any, P interface {
	*In
	moment() *Moment
}](s *server, id, path, summary string, view func(*yarnview.Cluster, P) (Out, error)) {
	o := operation{id: id, call: "GET " + evaluationsPath + "/{id}/at/{time}/ws/v1/cluster" + path, summary: summary, errors: replayErrors}
	route(s, "YARN views", o, admitted(s.runs.admitted, func(c call, in *In) (*reply[Out], error) {
		m := P(in).moment()
		all, err := replayed(c, s, m.ID, func(ctx context.Context, on core.Carrier, r *report.Report) (*yarnview.Cluster, error) {
			if r.Scheduler == scenario.Storm {
				return nil, problem.New(http.StatusConflict, "not-yarn", "the evaluation ran under Storm, which has no such views")
			} else if m.Time == "end" {
				return core.Rest(ctx, on, core.RestRequest{})
			}
			return core.Rest(ctx, on, core.RestRequest{At: m.Time})
		})
		if err != nil {
			return nil, err
		}
		return replyWith(view(all, in))
	}))
}

func find[T any](list []T, kind, id string, idOf func(*T) string) (none T, err error) {
	if i := slices.IndexFunc(list, func(entry T) bool { return idOf(&entry) == id }); i >= 0 {
		return list[i], nil
	}
	return none, problem.NotFound(kind, id)
}

// choices reads a filter as YARN does: it may be repeated, and each value may be a list. Case does not count.
func choices(filter []string) (values []string) {
	for _, list := range filter {
		values = append(values, strings.FieldsFunc(strings.ToUpper(list), func(r rune) bool { return r == ',' || r == ' ' })...)
	}
	return values
}

// allows is true of every value if the filter is empty.
func allows(filter []string, value string) bool {
	return filter == nil || slices.Contains(filter, value)
}

// checkStates refuses a misspelt state, which would otherwise match nothing.
func checkStates(asked, known []string) error {
	if i := slices.IndexFunc(asked, func(state string) bool { return !slices.Contains(known, state) }); i >= 0 {
		return problem.BadRequest("%q is not one of %s", asked[i], strings.Join(known, ", "))
	}
	return nil
}

var (
	nodeStates = []string{"NEW", "RUNNING", "UNHEALTHY", "DECOMMISSIONED", "LOST", "REBOOTED", "DECOMMISSIONING", "SHUTDOWN"}
	appStates  = []string{"NEW", "NEW_SAVING", "SUBMITTED", "ACCEPTED", "RUNNING", "FINISHED", "FAILED", "KILLED"}
)

type nodePath struct {
	Moment
	Node string `path:"node"`
}

func viewNodes(all *yarnview.Cluster, in *struct {
	Moment
	States []string `query:"states,explode"`
},
) (nodesView, error) {
	states := choices(in.States)
	nodes := slices.DeleteFunc(all.Nodes, func(n yarnview.NodeInfo) bool { return !allows(states, n.State) })
	return nodesView{nodesInfo{nodes}}, checkStates(states, nodeStates)
}

type appPath struct {
	Moment
	App string `path:"app"`
}

func viewApp(all *yarnview.Cluster, in *appPath) (appView, error) {
	app, err := find(all.Apps, "app", in.App, func(a *yarnview.AppInfo) string { return a.ID })
	return appView{app}, err
}

type appsQuery struct {
	Moment
	State        string   `query:"state"`
	States       []string `query:"states,explode"`
	FinalStatus  string   `query:"finalStatus"`
	User         string   `query:"user"`
	Queue        string   `query:"queue" doc:"A queue's path or its last part."`
	Name         string   `query:"name"`
	Limit        int      `query:"limit" minimum:"1"`
	StartedFrom  int64    `query:"startedTimeBegin" minimum:"0"`
	StartedTo    int64    `query:"startedTimeEnd" minimum:"1"`
	FinishedFrom int64    `query:"finishedTimeBegin" minimum:"0"`
	FinishedTo   int64    `query:"finishedTimeEnd" minimum:"1"`
	Types        []string `query:"applicationTypes,explode" doc:"Every simulated app has the type YARN."`
	Tags         []string `query:"applicationTags,explode" doc:"No simulated app has a tag."`
	DeSelects    []string `query:"deSelects,explode" doc:"Accepted, as the fields that it would drop are not given."`
}

func viewApps(all *yarnview.Cluster, q *appsQuery) (appsView, error) {
	states, types, tags := choices(append(q.States, q.State)), choices(q.Types), choices(q.Tags)
	is := func(wanted, value string) bool { return wanted == "" || wanted == value }
	within := func(timeMs, from, to int64) bool { return timeMs >= from && (to == 0 || timeMs <= to) }
	apps := slices.DeleteFunc(all.Apps, func(a yarnview.AppInfo) bool {
		inQueue := is(q.Queue, a.Queue) || strings.HasPrefix(a.Queue, q.Queue+".") || strings.HasSuffix(a.Queue, "."+q.Queue)
		wanted := inQueue && allows(states, a.State) && allows(types, a.ApplicationType) && tags == nil &&
			is(strings.ToUpper(q.FinalStatus), a.FinalStatus) && is(q.User, a.User) && is(q.Name, a.Name) &&
			within(a.StartedTime, q.StartedFrom, q.StartedTo) && within(a.FinishedTime, q.FinishedFrom, q.FinishedTo)
		return !wanted
	})
	if q.Limit == 0 {
		q.Limit = math.MaxInt
	}
	return appsView{appsInfo{apps[:min(len(apps), q.Limit)]}}, checkStates(states, appStates)
}

func viewStatistics(all *yarnview.Cluster, in *struct {
	Moment
	States []string `query:"states,explode"`
	Type   string   `query:"applicationTypes"`
},
) (statisticsView, error) {
	states, kind, counts := choices(in.States), strings.ToLower(in.Type), map[string]int{}
	for _, app := range all.Apps {
		if kind == "" || strings.EqualFold(kind, app.ApplicationType) {
			counts[app.State]++
		}
	}
	if kind == "" {
		kind = "*"
	}
	var items []statisticsItem
	for _, state := range appStates {
		if allows(states, state) {
			items = append(items, statisticsItem{state, kind, counts[state]})
		}
	}
	return statisticsView{statisticsInfo{items}}, checkStates(states, appStates)
}
