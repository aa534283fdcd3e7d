package config

import (
	"strings"
	"testing"
)

const (
	flexibleA = "root.queues=a; root.a.capacity=1w; root.a.auto-queue-creation-v2.enabled=true; "
	managedA  = halves + "root.a.auto-create-child-queue.enabled=true; root.a.leaf-queue-template.capacity=50; "
)

func TestTemplatesOfFlexibleQueues(t *testing.T) {
	tree := sized(t, flexibleA+`root.a.auto-queue-creation-v2.template.capacity=2w; root.a.auto-queue-creation-v2.parent-template.capacity=6w;
		root.a.*.auto-queue-creation-v2.leaf-template.user-limit-factor=4; root.a.own.capacity=8w; root.a.own.user-limit-factor=9`)
	plain := create(t, tree, "root.a.plain", 0)
	deep := create(t, tree, "a.team.deep", 0)
	own := create(t, tree, "root.a.own", 0)
	got := [3]int64{guarantee(tree, "plain"), guarantee(tree, "root.a.team.deep"), guarantee(tree, "own")}
	if got != [3]int64{12_800, 38_400, 51_200} {
		t.Errorf("guarantees %v", got)
	}
	if got := [3]float32{plain.UserLimitFactor, deep.UserLimitFactor, own.UserLimitFactor}; got != [3]float32{-1, 4, -1} || plain.Quotas[0].AMFraction != 1 {
		t.Errorf("user limit factors %v, AM fraction %v", got, plain.Quotas[0].AMFraction)
	}
}

func TestLimitsOnCreation(t *testing.T) {
	tree := sized(t, flexibleA+"root.a.auto-queue-creation-v2.max-queues=1")
	create(t, tree, "root.a.x", 0)
	for path, says := range map[string]string{
		"root.a.y": "max-queues is 1", "root.a.y.z.deep": "3 levels below root.a", "root.b": "no queue \"root.b\"", "root.a.x.y": "no queue",
	} {
		_, err := tree.Create(path, 0, func(*Queue) {})
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", path, err, says)
		}
	}
}

func TestIdleQueuesExpireAtTheSecondLook(t *testing.T) {
	tree := sized(t, flexibleA)
	create(t, tree, "root.a.team.idle", 0).MarkUsed(0)
	create(t, tree, "root.a.busy", 0).MarkUsed(0)
	for i, want := range []int{5, 4, 4, 3, 3} {
		tree.Expire(int64(i+1)*300_000, occupied{"root.a.busy": 1}, func(*Queue) {})
		if len(tree.byPath) != want {
			t.Errorf("after look %d there are %d queues, want %d", i+1, len(tree.byPath), want)
		}
	}
	got := guarantee(tree, "busy")
	if got != 102_400 {
		t.Errorf("the last queue has %d MB", got)
	}
}

func TestManagedLeavesTakeTurns(t *testing.T) {
	tree := sized(t, managedA)
	guarantees := func() (all [4]int64) {
		for i, name := range []string{"w", "x", "y", "z"} {
			all[i] = guarantee(tree, name)
		}
		return all
	}
	for _, name := range []string{"w", "x", "y", "z"} {
		create(t, tree, "root.a."+name, 0)
	}
	got := guarantees()
	if got != [4]int64{25_600, 25_600, 0, 0} {
		t.Errorf("at first %v", got)
	}
	tree.Manage(occupied{"root.a.x": 2, "root.a.y": 4, "root.a.z": 3})
	if got := guarantees(); got != [4]int64{0, 25_600, 0, 25_600} {
		t.Errorf("once w is empty %v", got)
	}
}
