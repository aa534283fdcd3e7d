package config

import (
	"reflect"
	"slices"
	"testing"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/record/checkpoint"
	"github.com/fairground-sim/fairground/core/report"
)

func refresh(tree *Tree, change string, load occupied) (*Tree, []report.Finding) {
	p := tree.config.props.Overlay(properties("change.xml", change), &finding.List{})
	next, progress := tree.Reload(p, load)
	if progress == Complete {
		return next, nil
	}
	return nil, p.Findings.All()
}

func TestRefusedRefreshChangesNothing(t *testing.T) {
	const dropB = "root.a.capacity=100; root.queues=a"
	for _, c := range []struct{ code, config, change string }{
		{"capacity-sum", halves, "root.a.capacity=60"},
		{"queue-removed", halves, dropB},
		{"queue-removed", halves + "root.b.state=stopped", dropB},
		{"queue-converted", halves, "root.a.x.capacity=100; root.a.queues=x"},
		{"queue-converted", managedA, "root.a.auto-create-child-queue.enabled=false"},
		{"maximum-allocation", halves, "root.b.state=STOPPED; root.a.maximum-allocation-mb=4096"},
		{"resource-type", dominant + halves, "yarn.resource-types=disk"},
		{"mapping-target", halves, "root.a.capacity=10; root.b.capacity=90; queue-mappings=u:ana:c"},
	} {
		tree := sized(t, c.config)
		before, _ := checkpoint.Copy(tree, nil)
		next, got := refresh(tree, c.change, occupied{"root.b": 1})
		if next != nil || len(got) != 1 || got[0].Code != c.code || got[0].File != "change.xml" || got[0].Line != len(properties("", c.change)) {
			t.Errorf("%s: got %v %v, want %s on its last line", c.change, codes(got), got, c.code)
		}
		if !reflect.DeepEqual(tree, before) {
			t.Errorf("%s changed the tree", c.change)
		}
	}
}

func TestRefreshPutsSiblingsInHashOrder(t *testing.T) {
	tree := sized(t, "root.queues=c,b,a; root.a.capacity=1w; root.b.capacity=1w; root.c.capacity=2w")
	next, _ := refresh(tree, "root.a.capacity=5w", nil)
	got := childNames(next.Root)
	if !slices.Equal(got, []string{"a", "b", "c"}) || guarantee(next, "a") != 64_000 {
		t.Errorf("order %v, and a has %d MB", got, guarantee(next, "a"))
	}
}

func TestStoppedQueueRunsOnlyWhenTold(t *testing.T) {
	tree := sized(t, halves+"root.state=STOPPED")
	next, _ := refresh(tree, "root.state=RUNNING; root.a.state=RUNNING", nil)
	if next.Find("a").Stopped || !next.Find("b").Stopped {
		t.Errorf("a stopped: %t, b stopped: %t", next.Find("a").Stopped, next.Find("b").Stopped)
	}
	if next, got := refresh(next, "root.a.capacity=100; root.queues=a", nil); next == nil || next.Find("b") != nil {
		t.Errorf("the empty, stopped b stays: %v", got)
	}
}

func TestRefreshKeepsAutoCreatedQueues(t *testing.T) {
	tree := sized(t, flexibleA)
	create(t, tree, "root.a.x", 0)
	create(t, tree, "root.a.y", 0)
	next, got := refresh(tree, "root.a.queues=y; root.a.y.capacity=1w; root.a.auto-queue-creation-v2.template.capacity=3w", nil)
	if next == nil || guarantee(next, "x") != 76_800 || !next.Find("x").AutoCreated() || next.Find("y").AutoCreated() {
		t.Errorf("x should follow the new template, and y be listed: %v", got)
	}

	tree = sized(t, managedA)
	create(t, tree, "root.a.x", 0)
	create(t, tree, "root.a.y", 0)
	next, _ = refresh(tree, "root.a.leaf-queue-template.capacity=25", occupied{"root.a.y": 1})
	if guarantee(next, "x") != 0 || guarantee(next, "y") != 12_800 {
		t.Errorf("x has %d MB and y %d", guarantee(next, "x"), guarantee(next, "y"))
	}
}
