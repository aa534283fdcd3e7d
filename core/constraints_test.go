package core

import (
	"slices"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/report"
)

func TestAConstraintsReasonNamesIt(t *testing.T) {
	_, ask := finished(t, exampleInput(t, "keep-apart"))
	apps := reportAt(ask, 10*60_000).Apps
	want := report.Reason{Code: report.Constraint, Message: "its constraint NOTIN,NODE,server rules out the 4 nodes with room"}
	if apps[0].Pending != 1 || *apps[0].Reason != want || apps[1].Running != 9 {
		t.Errorf("%+v because %+v; %+v", apps[0], apps[0].Reason, apps[1])
	}
	if hbase := reportAt(ask, 16*60_000).Apps[0]; hbase.Pending != 0 {
		t.Errorf("with a fifth node: %+v", hbase)
	}
}

func TestConstraintsAreRefusedWhereYARNRefusesThem(t *testing.T) {
	const work = "nodes: [{name: n}]\napps: [{name: a, tasks: [{duration: 1s, tags: x}]}]"
	for config, want := range map[string]string{oneQueue: "placement-constraints.handler is scheduler", "scheduler: fair\n": "FairScheduler refuses"} {
		if app := mustRun(t, textInput(config+work)).Apps[0]; app.State != report.Failed || !strings.Contains(app.Reason.Message, want) {
			t.Errorf("%+v because %+v", app, app.Reason)
		}
	}
}

func TestAMalformedConstraintIsRefusedAtItsLine(t *testing.T) {
	_, err := Run(t.Context(), NewEngine(Host{}), textInput(oneQueue+"nodes: [{name: n}]\napps:\n- name: a\n  tasks:\n  - {duration: 1s, constraint: 'IN,HOST,x'}"), nil)
	if err == nil || !strings.Contains(err.Error(), "s.yaml:8") || !strings.Contains(err.Error(), `not "HOST"`) {
		t.Errorf("got %v", err)
	}
}

func TestAPluginIsOfferedOnlyTheNodesThatAConstraintAllows(t *testing.T) {
	var offered []int
	place := placeFunc(func(c *policy.Cluster, ask *policy.Ask, legal policy.NodeSet) policy.Answer {
		offered = append(offered, legal.Len())
		return lastLegal(c, ask, legal)
	})
	result := must(t)(Run(t.Context(), hostOf(policy.Plugin{Placement: place}), withModule(oneQueue+`  yarn.resourcemanager.placement-constraints.handler: scheduler
nodes: [{name: n, count: 3}]
apps: [{name: a, am: none, tasks: [{count: 4, duration: forever, tags: x, constraint: "NOTIN,NODE,x"}]}]`, ""), nil))
	if app := result.Apps[0]; !slices.Equal(offered, []int{3, 2, 1}) || app.Reason.Code != report.Constraint {
		t.Errorf("offered %v nodes, and waits because %+v", offered, app.Reason)
	}
}

func TestAPluginFollowsNodesThatJoinOutOfOrder(t *testing.T) {
	result := must(t)(Run(t.Context(), hostOf(policy.Plugin{Placement: placeFunc(lastLegal)}), withModule(oneQueue+`nodes:
- {name: small, resources: {memory: 2Gi}, autoscale: {max: 2}}
- {name: large, autoscale: {max: 2}}
apps: [{name: a, am: none, tasks: [{resources: {memory: 4Gi}, duration: forever}]}]`, ""), nil))
	if nodes := result.Nodes; len(nodes) != 1 || nodes[0].Name != "large-0" || nodes[0].Containers != 1 {
		t.Errorf("%+v", nodes)
	}
}
