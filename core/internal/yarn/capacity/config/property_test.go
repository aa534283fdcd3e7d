package config

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core/internal/resource"
)

// randomProperties draws properties with little regard to whether their values suit them.
func randomProperties(random *rand.Rand, count int) (config string) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range count {
		path := pick("root", "root.a", "root.a", "root.b", "root.a.x", "root.*")
		template := pick("", "", "", "", leafTemplate+".", flexiblePrefix+"template.", flexiblePrefix+"parent-template.")
		amount := pick("0", "50", "100", "NaN", "-1", "1w", "0w", "[memory=1Gi,vcores=2]", "[memory=40%,vcores=1w]", "[=]", "")
		config += path + "." + template + pick(
			"capacity="+amount, "capacity="+amount, "maximum-capacity="+amount, labelSetting("gpu", "capacity="+amount),
			"queues="+pick("a,b", "x", "a, ,a", "", "a.x,a"), "state="+pick("STOPPED", "RUNNING"), labelsSetting+"="+pick("gpu", "*", " "),
			managedSwitch+"="+pick("true", "false"), flexibleSwitch+"=true", flexiblePrefix+"maximum-queue-depth="+pick("-1", "0", "3"),
		) + "; "
	}
	return config
}

// Whatever is accepted must stay a sound tree as queues come and go, and whatever is refused must say why.
func TestAnyConfigurationLeavesASoundTree(t *testing.T) {
	accepted := 0
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		config := []string{flexibleA, managedA, vectors + flexibleA, vectors + managedA}[seed%4] + randomProperties(random, 3)
		tree, p := start(config)
		if tree == nil {
			if !p.Findings.Failed() {
				t.Fatalf("%s is refused without a finding", config)
			}
			continue
		}
		accepted++
		tree.Review(p)
		tree.Resize(resource.Vector{112_640, 110}, []resource.Vector{{102_400, 100}, {10_240, 10}})
		for step := range int64(4) {
			path := fmt.Sprintf("root.a.%s", []string{"x", "y", "x.z", "w.z"}[random.IntN(4)])
			if tree.Find(path) == nil {
				q, err := tree.Create(path, step, func(*Queue) {})
				if (q == nil) == (err == nil) {
					t.Fatalf("%s: creating %s gave %v and %v", config, path, q, err)
				}
			}
			load, change := occupied{path: 1}, randomProperties(random, 1)
			tree.Manage(load)
			tree.Expire(step*400_000, load, func(*Queue) {})
			next, _ := refresh(tree, change, load)
			if next != nil {
				tree, config = next, config+"then "+change
			}
			checkConsistent(t, tree, config)
		}
	}
	if accepted < 200 {
		t.Errorf("only %d configurations were accepted", accepted)
	}
}

func checkConsistent(t *testing.T, tree *Tree, config string) {
	t.Helper()
	count := 0
	tree.walkKnown(func(q *Queue) {
		count++
		if tree.Find(q.Path) != q || q.Leaf && len(q.Children) > 0 || q.Parent != nil && (tree.Find(q.Parent.Path) != q.Parent || !strings.HasPrefix(q.Path, q.Parent.Path)) {
			t.Fatalf("%s: %s is out of place", config, q.Path)
		}
		var none resource.Vector
		quota := &q.Quotas[0]
		if !none.FitsIn(&quota.Min) || !none.FitsIn(&quota.Max) {
			t.Fatalf("%s: %s has %v to %v", config, q.Path, quota.Min, quota.Max)
		}
	})
	if count != len(tree.byPath) {
		t.Fatalf("%s: %d queues in the tree, and %d by path", config, count, len(tree.byPath))
	}
}

func BenchmarkResize(b *testing.B) {
	var names []string
	config := ""
	for i := range 1000 {
		names = append(names, fmt.Sprint("q", i))
		config += fmt.Sprintf("root.q%d.capacity=1w; ", i)
	}
	for name, mode := range map[string]string{"legacy": "", "vectors": vectors} {
		b.Run(name, func(b *testing.B) {
			tree, _ := start(mode + config + "root.queues=" + strings.Join(names, ","))
			for b.Loop() {
				tree.Resize(resource.Vector{112_640, 110}, []resource.Vector{{102_400, 100}, {10_240, 10}})
			}
		})
	}
}
