package generate

import (
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

const fair = "yarn.scheduler.fair."

// FairAllocation covers all of the FairScheduler but preemption.
func FairAllocation() Family {
	return Family{scheduler: "fair", base: (*draft).addCluster, measured: fairFeatures()}
}

// fairFeatures are applied in this order.
func fairFeatures() []feature {
	return slices.Concat([]feature{{name: "crowd", apply: crowd}}, workloadFeatures, []feature{
		{name: "increment-allocation", apply: incrementAllocation},
		{name: "drf", apply: drf, boost: 1.5},
		{name: "fifo", apply: fifo},
		{name: "custom-resources", apply: customResources},
		{name: "resource-types", apply: resourceBounds},
		{name: "weights", apply: fairWeights, boost: 2},
		{name: "zero-weight", apply: zeroWeight},
		{name: "min-resources", apply: minResources, boost: 1.5},
		{name: "max-resources", apply: maxResources, boost: 1.5},
		{name: "zero-maximum", apply: zeroMaximum},
		{name: "default-max-resources", apply: func(d *draft) { d.global("queueMaxResourcesDefault", d.resources(0.6, true)) }},
		{name: "huge-cluster", apply: hugeCluster},
		{name: "huge-tasks", apply: hugeTasks, with: []string{"huge-cluster"}},
		{name: "aliases", apply: aliases},
		{name: "size-based-weight", apply: sizeBasedWeight},
		{name: "update-interval", apply: func(d *draft) { d.set(fair+"update-interval-ms", pick(d, 300, 1000, 2500, 5000)) }},
		{name: "assign-multiple", apply: func(d *draft) { d.set(fair+"assignmultiple", true) }, boost: 1.5},
		{name: "max-assign", apply: maxAssign, with: []string{"assign-multiple"}},
		{name: "locality-thresholds", apply: localityThresholds, with: []string{"locality"}, boost: 3},
		{name: "continuous-scheduling", apply: continuousScheduling},
		{name: "locality-delays", apply: localityDelays, with: []string{"locality", "continuous-scheduling"}},
		{name: "reservable-nodes", apply: reservableNodes, with: []string{"large-tasks"}},
		{name: "reservation-threshold", apply: reservationThreshold, with: []string{"large-tasks"}},

		{name: "max-am-share", apply: maxAMShare, boost: 2},
		{name: "queue-max-apps", apply: queueMaxApps},
		{name: "user-max-apps", apply: userMaxApps},
		{name: "max-container-allocation", apply: maxContainerAllocation},
		{name: "acls", apply: fairACLs},
		{name: "reservable-queue", apply: func(d *draft) { d.element(pick(d, d.leaves()...), "reservation", "") }},

		{name: "dynamic-queues", apply: dynamicQueues},
		{name: "max-child-resources", apply: maxChildResources, with: []string{"dynamic-queues"}},
		{name: "placement-properties", apply: placementProperties, with: []string{"dynamic-queues"}, group: "placement"},
		{name: "placement-rules", apply: placementRules, with: []string{"dynamic-queues"}, group: "placement", boost: 2},
		{name: "nested-user-queues", apply: nestedUserQueues, group: "placement"},
	}, eventFeatures, []feature{
		{name: "reload", apply: reloadSettings, last: true},
		{name: "reload-queues", apply: reloadQueues, last: true},
		{name: "refused-reload", apply: refusedReload, last: true},
	})
}

// resources writes about that part of the cluster, in one of the allocation file's spellings.
func (d *draft) resources(fraction float64, percentages bool) string {
	memory, vcores := int(float64(d.total("memory"))*fraction), max(1, int(float64(d.total("vcores"))*fraction)+d.between(-1, 3))
	percent := int(100 * fraction)
	spellings := []string{
		fmt.Sprintf("%d mb, %d vcores", memory, vcores), fmt.Sprintf("%dmb,%dvcores", memory, vcores),
		fmt.Sprintf("%d VCores %d.7 MB", vcores, memory), fmt.Sprintf("memory-mb=%d, vcores=%d", memory, vcores),
		fmt.Sprintf("memory-mb=%d", memory),
	}
	if d.total(gpu) > 0 {
		spellings = append(spellings, fmt.Sprintf("vcores=%d,memory-mb=%d,%s=%d", vcores, memory, gpu, d.between(1, 4)))
	}
	if percentages || d.chance(10) {
		spellings = append(spellings, fmt.Sprintf("%d.5%%", percent), fmt.Sprintf("%d%% cpu, %d%% memory", min(100, percent+20), percent),
			fmt.Sprintf("memory-mb=%d%%, vcores=%d%%", percent, min(100, percent+10)))
	}
	return pick(d, spellings...)
}

// crowd outgrows Java's smallest hash table of nodes, and gives long lines of queues and apps. App priorities should change nothing.
func crowd(d *draft) {
	if !d.on {
		return
	}
	for i := range d.between(11, 14) {
		d.Nodes = append(d.Nodes, spec.Node{Name: fmt.Sprint("c", i), Resources: spec.Resources{"memory": pick(d, 4096, 6144), "vcores": 4}})
	}
	for i := range d.between(3, 8) {
		d.root.add(fmt.Sprint("team", i))
	}
	d.Apps[0].Tasks[0].Count *= 2
	for i := range d.between(8, 14) {
		app := d.newApp(fmt.Sprint("more", i), pick(d, pick(d, d.leaves()...), d.leaves()[0]))
		app.Submit, app.Priority = app.Submit+d.moment(5, 15), new(d.between(0, 3))
		d.Apps = append(d.Apps, app)
	}
}

func incrementAllocation(d *draft) {
	if d.chance(50) {
		d.set(yarnScheduler+"increment-allocation-mb", pick(d, 128, 256, 700, 2048))
	} else {
		d.set(resourceTypes+".memory-mb.increment-allocation", pick(d, "256", "512Mi", "2Gi"))
	}
	if d.chance(30) {
		d.set(pick(d, yarnScheduler+"increment-allocation-vcores", resourceTypes+".vcores.increment-allocation"), 2)
	}
}

func drf(d *draft) {
	if d.chance(60) {
		d.global("defaultQueueSchedulingPolicy", "drf")
		return
	}
	d.element(d.root, "schedulingPolicy", "drf")
	for _, q := range some(d, 60, d.queues()) {
		d.element(q, "schedulingPolicy", pick(d, "drf", "DRF", "drf", "fair"))
	}
}

func fifo(d *draft) {
	for _, q := range some(d, 70, d.leaves()) {
		d.element(q, "schedulingPolicy", pick(d, "fifo", "FIFO"))
	}
}

func fairWeights(d *draft) {
	for _, q := range some(d, 80, d.queues()) {
		d.element(q, "weight", pick(d, 0.1, 0.5, 1.5, 2, 3, 10, 33.3))
	}
}

func zeroWeight(d *draft) {
	q := pick(d, d.queues()...)
	d.element(q, "weight", 0)
	if d.chance(60) {
		q.elements = withElement(q.elements, "minResources", d.resources(0.2, false))
	}
}

func minResources(d *draft) {
	for _, q := range some(d, 50, d.queues()) {
		d.element(q, "minResources", d.resources(pick(d, 0.1, 0.25, 0.4, 0.7), false))
	}
}

func maxResources(d *draft) {
	for _, q := range some(d, 50, d.queues()) {
		d.element(q, "maxResources", d.resources(pick(d, 0.15, 0.25, 0.4, 0.6), true))
	}
}

func zeroMaximum(d *draft) {
	d.element(pick(d, d.queues()...), "maxResources", pick(d, "0 mb, 0 vcores", "0%", "8192 mb, 0 vcores", "memory-mb=0"))
}

// hugeCluster has more memory than 32 bits can count.
func hugeCluster(d *draft) {
	for _, node := range d.Nodes[:2] {
		if d.on {
			node.Resources["memory"] = 1_500_000_000
		}
	}
}

// hugeTasks take usage, demand and limits past 32 bits too.
func hugeTasks(d *draft) {
	d.given(yarnScheduler+"maximum-allocation-mb", 1_000_000_000)
	for _, stage := range some(d, 50, d.stages()) {
		if size := pick(d, 300_000_000, 450_000_000, 700_000_000); d.on {
			stage.Resources["memory"] = size
		}
	}
	d.element(pick(d, d.queues()...), pick(d, "minResources", "maxResources"), "memory-mb=2500000000, vcores=20")
}

// aliases uses the names from before YARN. Switched off, the settings under those names are left out.
func aliases(d *draft) {
	for _, q := range some(d, 60, d.queues()) {
		q.tag = "pool"
		if len(q.children) == 0 {
			d.element(q, "schedulingMode", "fifo")
		}
	}
	if d.chance(40) {
		d.global("defaultQueueSchedulingMode", "drf")
	}
}

func sizeBasedWeight(d *draft) {
	d.gather()
	d.addDemand()
	d.set(fair+"sizebasedweight", true)
}

func maxAssign(d *draft) {
	d.set(fair+"dynamic.max.assign", false)
	d.set(fair+"max.assign", pick(d, -1, 0, 2, 3))
}

func localityThresholds(d *draft) {
	d.set(fair+"locality.threshold.node", pick(d, 0, 0.3, 0.5, 1, 2))
	d.set(fair+"locality.threshold.rack", pick(d, 0, 0.3, 0.5, 1, 1, 2, -1))
}

func continuousScheduling(d *draft) {
	d.set(fair+"continuous-scheduling-enabled", true)
	d.set(fair+"continuous-scheduling-sleep-ms", pick(d, 70, 100, 250, 250, 700, 700))
}

func localityDelays(d *draft) {
	d.set(fair+"locality-delay-node-ms", pick(d, 0, 500, 2000, 6000))
	d.set(fair+"locality-delay-rack-ms", pick(d, 0, 1000, 3000, 3000, -1))
}

func reservableNodes(d *draft) { d.set(fair+"reservable-nodes", pick(d, 0, 0.4, 0.6, 1)) }

func reservationThreshold(d *draft) {
	d.set(yarnScheduler+"reservation-threshold.increment-multiple", pick(d, 0.5, 1, 1, 1.5, 4))
}

func maxAMShare(d *draft) {
	if d.chance(60) {
		d.global("queueMaxAMShareDefault", pick(d, -1, 0.1, 0.25, 0.9, 2))
		return
	}
	for _, q := range some(d, 70, d.leaves()) {
		d.element(q, "maxAMShare", pick(d, -1, 0.1, 0.25, 0.8, 1))
	}
}

func queueMaxApps(d *draft) {
	if d.chance(30) {
		d.global("queueMaxAppsDefault", d.between(2, 5))
	}
	for _, q := range some(d, 50, d.allQueues()) {
		d.element(q, "maxRunningApps", d.between(1, 3))
	}
}

func userMaxApps(d *draft) {
	if d.chance(60) {
		d.global("userMaxAppsDefault", d.between(1, 2))
	}
	line := fmt.Sprintf(`<user name=%q><maxRunningApps>%d</maxRunningApps></user>`, pick(d, users[:3]...), d.between(0, 3))
	assign(d, &d.topLevel, append(slices.Clone(d.topLevel), line))
}

func maxContainerAllocation(d *draft) {
	for _, q := range some(d, 35, d.allQueues()) {
		d.element(q, "maxContainerAllocation", pick(d, "2048 mb, 2 vcores", "memory-mb=1536, vcores=3", "1024 mb, 4 vcores", "20000 mb, 1 vcores", "50%"))
	}
}

func fairACLs(d *draft) {
	d.addGroups()
	d.given("yarn.acl.enable", d.chance(70))
	d.element(d.root, "aclSubmitApps", pick(d, " ", " ", "ana"))
	d.element(d.root, "aclAdministerApps", pick(d, " ", " ", " ", " ", "cy", "*"))
	for _, q := range some(d, 80, d.queues()) {
		d.element(q, pick(d, "aclSubmitApps", "aclSubmitApps", "aclAdministerApps"), d.acl())
	}
}
