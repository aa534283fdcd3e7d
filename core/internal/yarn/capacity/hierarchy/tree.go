package hierarchy

import (
	"math"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
)

const prefix = "yarn.scheduler.capacity."

// Tree is the queues, and the settings that they share.
type Tree struct {
	Root     *Queue
	Options  Options
	Settings yarn.Settings
	byName   map[string]*Queue
}

// New reads the configuration. It returns nil if the real scheduler would refuse it.
func New(p *props.Set, settings yarn.Settings, labels []string) *Tree {
	t := &Tree{Settings: settings, byName: map[string]*Queue{}, Options: Options{
		Calculator:        yarn.Calculator{Dominant: strings.Contains(p.String(prefix+"resource-calculator", ""), "Dominant"), Types: len(settings.Types)},
		NodeLocalityDelay: p.Int(prefix+"node-locality-delay", 40), RackLocalityDelay: -1, RackLocalityReset: true,
		MultipleAssignments: true, MaxAssignments: 100, ContinueLooking: true,
		MaxOffSwitch: p.Int(prefix+"per-node-heartbeat.maximum-offswitch-assignments", 1),
	}}
	t.Root = t.read(p, "root", nil, len(labels))
	if p.Findings.Failed() {
		return nil
	}
	return t
}

func (t *Tree) read(p *props.Set, path string, parent *Queue, partitions int) *Queue {
	key := prefix + path + "."
	q := &Queue{
		Path: path, Parent: parent, Quotas: make([]Quota, partitions), MaxAllocation: t.Settings.MaxAllocation, MaxParallelApps: math.MaxInt32,
		UserLimitPercent: p.Float32(key+"minimum-user-limit-percent", 100), UserLimitFactor: p.Float32(key+"user-limit-factor", 1),
	}
	t.byName[path], t.byName[path[strings.LastIndexByte(path, '.')+1:]] = q, q
	quota := &q.Quotas[0]
	*quota = Quota{Accessible: true, Capacity: 1, AbsoluteCapacity: 1, AbsoluteMax: 1}
	if parent != nil {
		quota.Capacity = p.Float32(key+"capacity", 0) / 100
		quota.AbsoluteCapacity = quota.Capacity * parent.Quotas[0].AbsoluteCapacity
		if percent := p.Float32(key+"maximum-capacity", 100); percent != -1 {
			quota.AbsoluteMax = percent / 100 * parent.Quotas[0].AbsoluteMax
		}
	}
	quota.AMFraction = p.Float32(key+"maximum-am-resource-percent", p.Float32(prefix+"maximum-am-resource-percent", 0.1))
	var sum float32
	for _, name := range p.List(key + "queues") {
		child := t.read(p, path+"."+name, q, partitions)
		q.Children, sum = append(q.Children, child), sum+child.Quotas[0].Capacity
	}
	if q.Leaf = len(q.Children) == 0; (!q.Leaf || parent == nil) && math.Abs(float64(sum-1)) > 0.0005 {
		p.Findings.Errorf(p.Source(key+"queues"), "capacity-sum", "the capacities under %s sum to %g, not 100", path, 100*sum)
	}
	return q
}

// Resize works out each queue's quotas for the nodes now present.
func (t *Tree) Resize(_ resource.Vector, partitions []resource.Vector) {
	for _, q := range t.byName {
		quota := &q.Quotas[0]
		quota.Min, quota.Max = yarn.Scale(&partitions[0], float64(quota.AbsoluteCapacity)), yarn.Scale(&partitions[0], float64(quota.AbsoluteMax))
		quota.Yardstick = quota.Min
	}
}

// Find looks up a queue by its path or its short name.
func (t *Tree) Find(name string) *Queue { return t.byName[name] }

// UserMaxParallelApps bounds a user's runnable apps over all queues.
func (t *Tree) UserMaxParallelApps(string) int { return math.MaxInt32 }
