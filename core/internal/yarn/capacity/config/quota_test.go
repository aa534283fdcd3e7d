package config

import (
	"testing"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
)

func TestQuotas(t *testing.T) {
	type v = resource.Vector
	for _, c := range []struct {
		name, config, queue string
		partition           int
		min, max            v
	}{
		{"float32 truncates", "root.queues=a,b; root.a.capacity=70; root.b.capacity=30; root.a.maximum-capacity=90", "a", 0, v{71_679, 69}, v{92_159, 89}},
		{"fractions compound", halves + "root.a.maximum-capacity=50; root.a.queues=x,y; root.a.x.capacity=25; root.a.y.capacity=75; root.a.x.maximum-capacity=50", "x", 0, v{12_800, 12}, v{25_600, 25}},
		{"weights", "root.queues=a,b; root.a.capacity=1w; root.b.capacity=3w", "a", 0, v{25_600, 25}, v{102_400, 100}},
		{"a label", halves + "root.a.accessible-node-labels.gpu.capacity=100", "a", 1, v{10_240, 10}, v{10_240, 10}},
		{"no capacity on a label", halves + "root.a.accessible-node-labels.gpu.capacity=100", "b", 1, v{}, v{}},
		{"amounts that fit", "root.queues=a; root.a.capacity=[memory=100G,vcores=4]", "a", 0, v{95_367, 4}, v{102_400, 100}},
		{"amounts scaled, up as well as down", "root.queues=a; root.a.capacity=[memory=200Gi,vcores=50]", "a", 0, v{102_400, 100}, v{102_400, 100}},
		{"a vector's amounts come first", vectors + mixedVectors, "a", 0, v{2400, 20}, v{102_400, 100}},
		{"then its percentages", vectors + mixedVectors, "b", 0, v{25_000, 20}, v{51_200, 50}},
		{"then its weights", vectors + mixedVectors, "c", 0, v{75_000, 60}, v{102_400, 100}},
	} {
		got := sized(t, c.config).Find(c.queue).Quotas[c.partition]
		if got.Min != c.min || got.Max != c.max {
			t.Errorf("%s: got %v to %v, want %v to %v", c.name, got.Min[:2], got.Max[:2], c.min[:2], c.max[:2])
		}
	}
}

const mixedVectors = "root.queues=a,b,c; root.a.capacity=[memory=2400,vcores=20%]; root.b.capacity=[memory=25%,vcores=1w]; root.b.maximum-capacity=50; root.c.capacity=3w"

func TestInheritance(t *testing.T) {
	tree := sized(t, halves+`yarn.resourcemanager.scheduler.monitor.enable=true; root.ordering-policy=priority-utilization;
		root.a.queues=x,y; root.a.x.capacity=50; root.a.y.capacity=50; root.a.state=STOPPED; root.a.disable_preemption=true; root.a.y.disable_preemption=false;
		root.a.maximum-allocation-mb=2048; root.a.y.maximum-allocation-mb=4096; root.a.user-limit-factor=3; root.a.user-settings.ana.weight=0.5;
		root.a.accessible-node-labels=gpu; root.a.default-node-label-expression=gpu; root.a.y.accessible-node-labels= ;
		root.a.maximum-application-lifetime=60; root.a.default-application-lifetime=30; root.a.y.maximum-application-lifetime=10`)
	x, y := tree.Find("x"), tree.Find("y")
	for claim, holds := range map[string]bool{
		"state":              x.Stopped && !tree.Find("b").Stopped,
		"queue order":        x.Parent.ByPriority,
		"preemption":         x.NoPreemption && !y.NoPreemption && y.NoIntraPreemption,
		"maximum allocation": x.MaxAllocation == resource.Vector{2048, 4} && y.MaxAllocation == resource.Vector{4096, 4},
		"user settings":      x.UserLimitFactor == 1 && x.UserWeights["ana"] == 0.5,
		"labels":             x.Quotas[1].Accessible && x.DefaultLabel == "gpu" && !y.Quotas[1].Accessible && y.DefaultLabel == "",
		"lifetimes":          x.LifetimeMs(0) == 30_000 && x.LifetimeMs(90_000) == 60_000 && y.LifetimeMs(0) == 10_000,
		"app counts":         x.MaxApps == 2500 && x.MaxUserApps == 2500,
	} {
		if !holds {
			t.Errorf("%s is not inherited as in YARN", claim)
		}
	}
}

func TestAmbiguousNames(t *testing.T) {
	tree := sized(t, halves+"root.a.queues=b; root.a.b.capacity=100")
	if tree.Find("b") != nil || len(tree.Describe("b").Ambiguous) != 2 || tree.Find("root.a.b") == nil || tree.Find("a.b") != nil {
		t.Errorf("b stands for %+v", tree.Describe("b"))
	}
}

func TestAppPriority(t *testing.T) {
	tree := sized(t, halves+`yarn.acl.enable=true; yarn.cluster.max-application-priority=10; root.b.default-application-priority=4;
		root.a.acl_application_max_priority=[user=ana max_priority=3 default_priority=2][user=root group=ops max_priority=20 default_priority=7]`)
	ana := &workload.User{Name: "ana"}
	bo := &workload.User{Name: "bo", Groups: []string{"ops"}}
	cy := &workload.User{Name: "cy"}
	for _, c := range []struct {
		user    *workload.User
		queue   string
		asked   *int
		want    int
		allowed bool
	}{
		{ana, "a", nil, 2, true}, {ana, "a", new(4), 4, false}, {bo, "a", nil, 7, true}, {bo, "a", new(50), 10, true},
		{cy, "a", nil, 0, false}, {cy, "b", nil, 4, true}, {cy, "new", nil, 0, true},
	} {
		got, allowed := tree.AppPriority(c.user, tree.Find(c.queue), c.asked)
		if got != c.want || allowed != c.allowed {
			t.Errorf("%s in %s: got %d, %t; want %d, %t", c.user.Name, c.queue, got, allowed, c.want, c.allowed)
		}
	}
}
