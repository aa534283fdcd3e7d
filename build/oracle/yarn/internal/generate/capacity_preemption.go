package generate

const (
	preemption = "yarn.resourcemanager.monitor.capacity.preemption."
	intraQueue = preemption + "intra-queue-preemption."
	byPriority = capacity + "ordering-policy.priority-utilization.underutilized-preemption."
)

// CapacityPreemption has apps borrow the whole cluster before its owners come.
func CapacityPreemption() Family {
	return Family{scheduler: "capacity", base: capacityPreemptionBase, background: capacityFeatures(), measured: []feature{
		{name: "between-queues", apply: betweenQueues, boost: 100},
		{name: "preemption-pace", apply: preemptionPace, boost: 8},
		{name: "ignored-over-capacity", apply: ignoredOverCapacity, boost: 1.5},
		{name: "observe-only", apply: func(d *draft) { d.set(preemption+"observe_only", true) }},
		{name: "disable-preemption", apply: disablePreemption, boost: 1.5},
		{name: "lazy-preemption", apply: func(d *draft) { d.set(capacity+"lazy-preemption-enabled", true) }, boost: 2},
		{name: "balance-queues", apply: balanceQueues, boost: 1.5},
		{name: "reserved-selector", apply: reservedSelector, boost: 2},
		{name: "priority-selector", apply: prioritySelector, with: []string{"queue-priority"}, boost: 2},
		{name: "within-queue-priority", apply: withinQueue, with: []string{"app-priority"}, group: "within", boost: 1.5},
		{name: "within-queue-user-limit", apply: withinQueue, with: []string{"minimum-user-limit"}, group: "within", boost: 1.5},
		{name: "within-queue-fair", apply: withinQueue, with: []string{"fair-ordering", "minimum-user-limit"}, group: "within", boost: 2.5},
		{name: "within-queue-order", apply: withinQueueOrder, with: []string{"within-queue-priority", "minimum-user-limit"}, boost: 1.5},
		{name: "within-queue-limits", apply: withinQueueLimits, with: []string{"within-queue-user-limit"}, boost: 1.5},
		{name: "disable-within-queue", apply: disableWithinQueue, with: []string{"within-queue-user-limit"}, boost: 1.5},
	}}
}

func capacityPreemptionBase(d *draft) {
	capacityBase(d)
	d.addHogs()
	d.given(capacity+"maximum-am-resource-percent", 0.6)
	d.given(capacity+"user-limit-factor", 20)
}

func betweenQueues(d *draft) {
	d.addMonitor(preemptionPolicy)
	if d.chance(80) {
		d.given(preemption+"max_wait_before_kill", pick(d, 0, 2000, 5000, 6000))
	}
}

func preemptionPace(d *draft) {
	d.set(preemption+"total_preemption_per_round", pick(d, 0.05, 0.3, 0.5, 1))
	d.set(preemption+"natural_termination_factor", pick(d, 0.1, 0.5, 1, 1, 1))
	d.set(preemption+"monitoring_interval", pick(d, 1000, 2500, 3000, 5000))
	if d.has("dominant-calculator") && d.chance(50) {
		d.set(preemption+pick(d, "", "intra-queue-preemption.")+"conservative-drf", d.chance(50))
	}
}

func ignoredOverCapacity(d *draft) {
	d.set(preemption+"max_ignored_over_capacity", pick(d, 0, 0.5, 1, 2, 4, 8))
}

func disablePreemption(d *draft) {
	for _, q := range some(d, 40, d.queues()) {
		d.set(q.key("disable_preemption"), d.chance(90))
	}
}

func balanceQueues(d *draft) {
	d.set(preemption+"preemption-to-balance-queue-after-satisfied.enabled", true)
	d.set(preemption+"preemption-to-balance-queue-after-satisfied.max-wait-before-kill", pick(d, 3000, 9000))
	for _, app := range d.apps() {
		app.Tasks[0].Count += 10
	}
}

// addLargeLateTasks gives the apps that come late tasks that need most of a node, and so reserve one.
// The hog leaves each node a little room, as a full one cannot be reserved, and reserves none itself.
func (d *draft) addLargeLateTasks() {
	for _, app := range d.apps()[1:] {
		app.AM, app.Submit = "none", max(app.Submit, d.moment(10, 20))
		app.Tasks[0].Resources["memory"] = pick(d, 4096, 4096, 5120)
	}
	hog := &d.Apps[0]
	hog.AM, hog.Tasks = "none", hog.Tasks[:1]
	hog.Tasks[0].Count, hog.Tasks[0].Resources["memory"] = 0, 3072
	for _, node := range d.Nodes {
		count := node.Resources["memory"].(int) / 3072
		hog.Tasks[0].Count += count
		node.Resources["memory"] = count*3072 + pick(d, 1024, 2048)
	}
	d.given(preemption+"total_preemption_per_round", pick(d, 0.3, 0.5, 1))
}

func reservedSelector(d *draft) {
	d.addLargeLateTasks()
	d.set(preemption+"select_based_on_reserved_containers", true)
	if d.chance(30) {
		d.set(preemption+"additional_res_balance_based_on_reserved_containers", true)
	}
}

func prioritySelector(d *draft) {
	d.addLargeLateTasks()
	d.set(byPriority+"enabled", true)
	d.set(byPriority+"reserved-container-delay-ms", pick(d, 0, 1000, 5000))
	d.set(byPriority+"allow-move-reservation", d.chance(50))
}

func withinQueue(d *draft) {
	leaves := d.leavesBySize()
	d.Apps[0].Queue = leaves[len(leaves)-1].path
	d.gather()
	for _, app := range some(d, 60, d.apps()[1:]) {
		app.AM = "none"
	}
	d.set(intraQueue+"enabled", true)
	if d.chance(50) {
		d.given(intraQueue+"max-allowable-limit", 0.4)
	}
}

func withinQueueOrder(d *draft) { d.set(intraQueue+"preemption-order-policy", "priority_first") }

func withinQueueLimits(d *draft) {
	d.set(intraQueue+"max-allowable-limit", pick(d, 0.02, 0.05, 0.1, 1))
	d.set(intraQueue+"minimum-threshold", pick(d, 0.1, 0.5, 1.5, 3))
}

func disableWithinQueue(d *draft) {
	for _, q := range some(d, 60, d.allQueues()) {
		d.set(q.key("intra-queue-preemption.disable_preemption"), d.chance(90))
	}
}
