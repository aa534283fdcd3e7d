package generate

import (
	"fmt"
	"maps"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

// The features in this file mean the same under both schedulers.

const (
	yarnScheduler = "yarn.scheduler."
	resourceTypes = "yarn.resource-types"
)

func minimumAllocation(d *draft) {
	d.set(yarnScheduler+"minimum-allocation-mb", pick(d, 256, 512, 768, 2048))
	if d.chance(30) {
		d.set(yarnScheduler+"minimum-allocation-vcores", 2)
	}
}

func maximumAllocation(d *draft) {
	if d.chance(50) {
		d.set(yarnScheduler+"maximum-allocation-vcores", 2)
	}
	limit := pick(d, 2048, 2500, 3072)
	d.set(yarnScheduler+"maximum-allocation-mb", limit)
	for _, stage := range some(d, 15, d.stages()) {
		stage.Resources["memory"] = limit + pick(d, -100, 0, 1, 500)
	}
}

// largestNode asks for more than any node has, which is refused only once the maximum has shrunk to the nodes.
func largestNode(d *draft) {
	largest := 0
	for _, node := range d.Nodes {
		largest = max(largest, node.Resources["memory"].(int))
	}
	d.given(yarnScheduler+"maximum-allocation-mb", 32768)
	for _, stage := range some(d, 15, d.stages()) {
		if size := largest + pick(d, 0, 1, 2048); d.on {
			stage.Resources["memory"] = size
		}
	}
}

func oversizedAM(d *draft) {
	assign[any](d, &pick(d, d.apps()...).AM, pick(d, spec.Resources{"memory": 9000}, spec.Resources{"vcores": 5}, spec.Resources{"memory": 40000}))
}

func unmanagedAM(d *draft) {
	for _, app := range some(d, 30, d.apps()) {
		assign[any](d, &app.AM, "none")
	}
}

func customResources(d *draft) {
	names := pick(d, []string{gpu}, []string{gpu}, []string{gpu, "yarn.io/fpga"}, []string{"licence", gpu})
	for _, name := range names {
		for _, node := range some(d, 60, d.Nodes) {
			node.Resources[name] = d.between(1, 6)
		}
		for _, stage := range some(d, 35, d.stages()) {
			if amount := pick(d, 1, 1, 2); d.on {
				stage.Resources[name] = amount
			}
		}
	}
}

// resourceBounds declares a resource as resource-types.xml would.
func resourceBounds(d *draft) {
	d.given(resourceTypes, "disk")
	d.given(resourceTypes+".disk.units", "G")
	for _, node := range d.Nodes {
		node.Resources["disk"] = pick[any](d, 40, 100, "1T")
	}
	for _, stage := range some(d, 50, d.stages()) {
		stage.Resources["disk"] = pick[any](d, 3, 12, "20G", "25000M")
	}
	d.set(resourceTypes+".disk.minimum-allocation", pick(d, 2, 5, 10))
	d.set(resourceTypes+".disk.maximum-allocation", pick(d, 20, 30, 100))
}

func profiles(d *draft) {
	d.Profiles = map[string]spec.Resources{
		"default": {"memory": 2048, "vcores": 1},
		"large":   {"memory": pick(d, 3072, 4096), "vcores": 2},
	}
	for _, stage := range some(d, 40, d.stages()) {
		delete(stage.Resources, "memory")
		if d.chance(50) {
			delete(stage.Resources, "vcores")
		}
		assign(d, &stage.Profile, pick(d, "default", "large", "large", "minimum", "maximum"))
	}
}

func stagePriority(d *draft) {
	for _, stage := range d.stages() {
		stage.After = pick(d, stage.After, "")
		assign(d, &stage.Priority, d.between(0, 3))
	}
}

func followers(d *draft) {
	for _, i := range some(d, 30, []int{1, 2, 3}) {
		assign(d, &d.Apps[i].After, d.Apps[d.IntN(i)].Name)
	}
}

func appLifetime(d *draft) {
	for _, app := range some(d, 30, d.apps()) {
		assign(d, &app.Lifetime, spec.Duration(d.between(3, 50))*spec.Second)
	}
}

// largeTasks do not fit in what small ones leave free, so nodes get reserved for them.
func largeTasks(d *draft) {
	for _, stage := range some(d, 35, d.stages()) {
		if size := pick(d, 3072, 4096, 4096, 5000, 6144); d.on {
			stage.Resources["memory"] = size
		}
	}
}

func locality(d *draft) {
	d.addRacks()
	for _, stage := range some(d, 60, d.stages()) {
		var hosts, racks []string
		for _, node := range some(d, 15, d.Nodes) {
			hosts = append(hosts, node.Name)
		}
		if d.chance(30) {
			hosts, racks = pick(d, nil, hosts), []string{pick(d, d.Nodes...).Rack}
		}
		assign(d, &stage.Hosts, hosts)
		assign(d, &stage.Racks, racks)
	}
}

func moveApp(d *draft) {
	for _, app := range some(d, 20, d.apps()) {
		target := pick(d, d.leaves()...).path
		if d.chance(10) {
			target = pick(d, "root", "root.nowhere", pick(d, d.queues()...).name)
		}
		d.event(spec.Event{At: app.Submit + d.moment(0, 15), MoveApp: &spec.Move{App: app.Name, Queue: target}})
	}
}

func killApp(d *draft) {
	for _, app := range some(d, 15, d.apps()) {
		d.event(spec.Event{At: app.Submit + d.moment(0, 20), KillApp: app.Name})
	}
}

func addNodes(d *draft) {
	for i := range d.between(1, 2) {
		node := pick(d, d.Nodes...)
		node.Name, node.Count, node.Resources = fmt.Sprint("new", i), d.between(1, 3), maps.Clone(node.Resources)
		node.Resources["memory"] = d.nodeSize()[0]
		d.event(spec.Event{At: d.moment(2, 40), AddNodes: []spec.Node{node}})
	}
}

func removeNode(d *draft) {
	for _, node := range some(d, 20, d.Nodes) {
		d.event(spec.Event{At: d.moment(3, 50), RemoveNode: node.Name})
	}
}

func drainNode(d *draft) {
	for _, node := range some(d, 15, d.Nodes) {
		d.event(spec.Event{At: d.moment(3, 40), DrainNode: node.Name})
	}
}

var workloadFeatures = []feature{
	{name: "minimum-allocation", apply: minimumAllocation},
	{name: "maximum-allocation", apply: maximumAllocation},
	{name: "largest-node", apply: largestNode},
	{name: "oversized-am", apply: oversizedAM},
	{name: "unmanaged-am", apply: unmanagedAM},
	{name: "large-tasks", apply: largeTasks, boost: 2},
	{name: "profiles", apply: profiles},
	{name: "stage-priority", apply: stagePriority},
	{name: "app-after", apply: followers},
	{name: "app-lifetime", apply: appLifetime},
	{name: "locality", apply: locality},
}

var eventFeatures = []feature{
	{name: "move-app", apply: moveApp},
	{name: "kill-app", apply: killApp},
	{name: "add-nodes", apply: addNodes},
	{name: "remove-node", apply: removeNode},
	{name: "drain-node", apply: drainNode},
}
