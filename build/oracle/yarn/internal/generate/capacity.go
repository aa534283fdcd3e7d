package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

const capacity = "yarn.scheduler.capacity."

// key names one of a CapacityScheduler queue's properties.
func (q *queue) key(property string) string { return capacity + q.path + "." + property }

// CapacityAllocation covers all of the CapacityScheduler but preemption.
func CapacityAllocation() Family {
	return Family{scheduler: "capacity", base: capacityBase, measured: capacityFeatures()}
}

func capacityBase(d *draft) {
	d.addCluster()
	for _, parent := range d.parents() {
		d.given(parent.key("queues"), childNames(parent))
	}
	for _, q := range d.queues() {
		d.given(q.key("capacity"), q.percent)
	}
}

func childNames(parent *queue) string {
	var names []string
	for _, child := range parent.children {
		names = append(names, child.name)
	}
	return strings.Join(names, ",")
}

// capacityFeatures are applied in this order, so one may build on those before it.
func capacityFeatures() []feature {
	// By default a queue runs one app at a time within its guarantee, which leaves little to decide.
	busy := []string{"am-percent", "user-limit-factor"}
	with := func(names ...string) []string { return slices.Concat(busy, names) }
	return slices.Concat(workloadFeatures, []feature{
		{name: "dominant-calculator", apply: dominantCalculator, boost: 2},
		{name: "custom-resources", apply: customResources, with: []string{"dominant-calculator"}},
		{name: "resource-types", apply: resourceBounds, with: []string{"dominant-calculator"}},

		{name: "weights", apply: weights, group: "quota"},
		{name: "absolute", apply: absolute, group: "quota", boost: 1.5},
		{name: "capacity-vectors", apply: capacityVectors, group: "quota", boost: 1.5},
		{name: "maximum-capacity", apply: maximumCapacity, with: busy},
		{name: "queue-maximum-allocation", apply: queueMaximumAllocation},

		{name: "am-percent", apply: amPercent},
		{name: "user-limit-factor", apply: userLimitFactor},
		{name: "minimum-user-limit", apply: minimumUserLimit, with: busy},
		{name: "user-weights", apply: userWeights, with: with("minimum-user-limit")},
		{name: "fair-ordering", apply: fairOrdering, with: busy},
		{name: "size-based-weight", apply: sizeBasedOrdering, with: with("fair-ordering")},
		{name: "app-priority", apply: appPriority, with: busy},
		{name: "default-app-priority", apply: defaultAppPriority, with: with("app-priority"), boost: 1.5},
		{name: "queue-priority", apply: queuePriority, with: busy, boost: 1.3},

		{name: "queue-state", apply: queueState},
		{name: "acls", apply: capacityACLs},
		{name: "maximum-applications", apply: maximumApplications},
		{name: "queue-parallel-apps", apply: queueParallelApps, with: busy},
		{name: "user-parallel-apps", apply: userParallelApps, with: busy},
		{name: "queue-lifetime", apply: queueLifetime},

		{name: "locality-delay", apply: localityDelay, with: []string{"locality"}},
		{name: "rack-locality-delay", apply: rackLocalityDelay, with: []string{"locality", "locality-delay"}},
		{name: "rack-locality-reset", apply: rackLocalityReset, with: []string{"locality", "locality-delay"}, boost: 1.5},
		{name: "offswitch-assignments", apply: offswitchAssignments, boost: 1.5},
		{name: "maximum-assignments", apply: maximumAssignments, with: []string{"offswitch-assignments"}},
		{name: "single-assignment", apply: singleAssignment, with: []string{"offswitch-assignments"}},
		{name: "keep-reservations", apply: keepReservations, with: with("large-tasks"), boost: 1.5},

		{name: "labels", apply: labels, boost: 1.5},
		{name: "non-exclusive-labels", apply: nonExclusiveLabels, with: with("labels"), boost: 1.5},
		{name: "label-maximum", apply: labelMaximum, with: with("labels"), boost: 1.5},
		{name: "default-label", apply: defaultLabel, with: []string{"labels"}},
		{name: "am-label", apply: amLabel, with: []string{"labels"}},

		{name: "legacy-mappings", apply: legacyMappings, group: "placement"},
		{name: "json-mappings", apply: jsonMappings, group: "placement", boost: 1.5},
		{name: "leaf-templates", apply: leafTemplates, group: "placement", boost: 1.5},
		{name: "mapping-override", apply: mappingOverride, with: []string{"legacy-mappings"}},
		{name: "queue-management", apply: queueManagement, with: []string{"leaf-templates"}, boost: 2.5},
		{name: "auto-queues", apply: autoQueues, with: []string{"weights"}},
		{name: "auto-queue-templates", apply: autoQueueTemplates, with: []string{"auto-queues"}},
		{name: "auto-queue-expiry", apply: autoQueueExpiry, with: []string{"auto-queues"}, boost: 2},
	}, eventFeatures, []feature{
		{name: "refresh", apply: refreshSettings},
		{name: "refresh-queues", apply: refreshQueues},
		{name: "refused-refresh", apply: refusedRefresh},
	})
}

func dominantCalculator(d *draft) {
	d.set(capacity+"resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator")
}

func queueMaximumAllocation(d *draft) {
	for _, q := range some(d, 35, d.allQueues()) {
		switch memory, vcores := pick(d, 1024, 1536, 2048), pick(d, 1, 2, 2); d.IntN(3) {
		case 0:
			d.set(q.key("maximum-allocation-mb"), memory)
		case 1:
			d.set(q.key("maximum-allocation-vcores"), vcores)
		default:
			d.set(q.key("maximum-allocation"), fmt.Sprintf("memory-mb=%d,vcores=%d", memory, vcores))
		}
	}
}

func amPercent(d *draft) {
	d.set(capacity+"maximum-am-resource-percent", pick(d, 0.3, 0.5, 0.8, 1))
	if d.chance(40) {
		d.set(pick(d, d.leaves()...).key("maximum-am-resource-percent"), pick(d, 0, 0.2, 0.45, 0.7))
	}
}

// perLeaf sets a property for most leaves, or once for all of them.
func (d *draft) perLeaf(property string, values ...any) {
	if d.chance(20) {
		d.set(capacity+property, pick(d, values...))
		return
	}
	for _, q := range some(d, 85, d.leaves()) {
		d.set(q.key(property), pick(d, values...))
	}
}

func userLimitFactor(d *draft) { d.perLeaf("user-limit-factor", 0.5, 1.5, 2, 3, 10, 10, 100, -1) }

func minimumUserLimit(d *draft) { d.perLeaf("minimum-user-limit-percent", 10, 25, 33, 50) }

func userWeights(d *draft) {
	for _, q := range some(d, 60, d.allQueues()) {
		d.set(q.key("user-settings."+pick(d, users[:3]...)+".weight"), pick(d, 0, 0.3, 0.5, 1.5, 2))
	}
}

func fairOrdering(d *draft) {
	for _, q := range some(d, 80, d.leaves()) {
		d.set(q.key("ordering-policy"), "fair")
	}
}

func sizeBasedOrdering(d *draft) {
	d.gather()
	d.addDemand()
	for _, q := range d.leaves() {
		d.set(q.key("ordering-policy.fair.enable-size-based-weight"), true)
	}
}

func appPriority(d *draft) {
	d.given("yarn.cluster.max-application-priority", pick(d, 3, 10))
	for _, app := range some(d, 60, d.apps()) {
		assign(d, &app.Priority, new(d.between(0, 6)))
	}
}

func defaultAppPriority(d *draft) {
	d.gather()
	for _, q := range some(d, 80, d.leaves()) {
		d.set(q.key("default-application-priority"), d.between(2, 7))
	}
}

func queuePriority(d *draft) {
	d.addDemand()
	d.set(d.root.key("ordering-policy"), "priority-utilization")
	if d.chance(25) {
		d.set(pick(d, d.parents()...).key("ordering-policy"), "utilization")
	}
	for _, q := range d.queues() {
		d.set(q.key("priority"), d.between(0, 3))
	}
}

func queueState(d *draft) {
	q := pick(d, d.queues()...)
	if d.chance(50) {
		d.set(q.key("state"), "STOPPED")
		return
	}
	stop := d.moment(1, 8)
	d.refresh(stop, spec.Config{q.key("state"): "STOPPED"})
	if d.chance(50) {
		d.refresh(stop+d.moment(3, 15), spec.Config{q.key("state"): "RUNNING"})
	}
}

func capacityACLs(d *draft) {
	d.addGroups()
	d.set("yarn.acl.enable", d.chance(90))
	d.given(d.root.key("acl_submit_applications"), pick(d, " ", " ", "ana"))
	d.given(d.root.key("acl_administer_queue"), pick(d, " ", " ", " ", " ", "cy", "*"))
	for _, q := range some(d, 80, d.queues()) {
		d.given(q.key(pick(d, "acl_submit_applications", "acl_submit_applications", "acl_administer_queue")), d.acl())
	}
}

func maximumApplications(d *draft) {
	switch d.IntN(3) {
	case 0:
		d.set(capacity+"maximum-applications", d.between(3, 10))
	case 1:
		d.set(capacity+"global-queue-max-application", d.between(1, 3))
	default:
		for _, q := range some(d, 60, d.leaves()) {
			d.set(q.key("maximum-applications"), d.between(1, 4))
		}
	}
}

func queueParallelApps(d *draft) {
	if d.chance(25) {
		d.set(capacity+"max-parallel-apps", d.between(2, 4))
	}
	for _, q := range some(d, 50, d.allQueues()) {
		d.set(q.key("max-parallel-apps"), d.between(1, 3))
	}
}

func userParallelApps(d *draft) {
	d.set(capacity+"user."+pick(d, "", "", "ana.", "bo.")+"max-parallel-apps", d.between(1, 2))
}

func queueLifetime(d *draft) {
	for _, q := range some(d, 40, d.allQueues()) {
		if d.chance(60) {
			d.set(q.key("maximum-application-lifetime"), pick(d, 25, 40, 60, -1))
		}
		if d.chance(60) {
			d.set(q.key("default-application-lifetime"), d.between(5, 25))
		}
	}
}

func localityDelay(d *draft) { d.set(capacity+"node-locality-delay", pick(d, -1, 0, 1, 1, 2, 3)) }

func rackLocalityDelay(d *draft) {
	d.set(capacity+"rack-locality-additional-delay", pick(d, 0, 1, 2, 10))
}

func rackLocalityReset(d *draft) { d.set(capacity+"rack-locality-full-reset", false) }

const perHeartbeat = capacity + "per-node-heartbeat."

func offswitchAssignments(d *draft) {
	d.set(perHeartbeat+"maximum-offswitch-assignments", pick(d, 2, 3, 5, 100))
}

func maximumAssignments(d *draft) {
	d.set(perHeartbeat+"maximum-container-assignments", pick(d, 1, 2, 2, 3, -1))
}

func singleAssignment(d *draft) { d.set(perHeartbeat+"multiple-assignments-enabled", false) }

func keepReservations(d *draft) { d.set(capacity+"reservations-continue-look-all-nodes", false) }
