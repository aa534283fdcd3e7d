package generate

// FairPreemption has apps take the whole cluster before the others come.
func FairPreemption() Family {
	return Family{scheduler: "fair", base: fairPreemptionBase, background: fairFeatures(), measured: []feature{
		{name: "fair-share-preemption", apply: fairSharePreemption, boost: 5},
		{name: "min-share-preemption", apply: minSharePreemption, boost: 2},
		{name: "fair-share-threshold", apply: fairShareThreshold, with: []string{"fair-share-preemption"}},
		{name: "utilization-threshold", apply: utilizationThreshold, with: []string{"fair-share-preemption"}},
		{name: "kill-delays", apply: killDelays, with: []string{"fair-share-preemption"}, boost: 2},
		{name: "allow-preemption-from", apply: allowPreemptionFrom, with: []string{"fair-share-preemption"}},
		{name: "spare-ams", apply: spareAMs, with: []string{"fair-share-preemption", "large-tasks"}, boost: 2.5},
	}}
}

func fairPreemptionBase(d *draft) {
	d.addCluster()
	d.addHogs()
	d.given(fair+"preemption", true)
}

func fairSharePreemption(d *draft) {
	if d.chance(60) {
		d.global(pick(d, "defaultFairSharePreemptionTimeout", "defaultFairSharePreemptionTimeout", "fairSharePreemptionTimeout"), d.between(0, 6))
		return
	}
	for _, q := range some(d, 70, d.allQueues()) {
		d.element(q, "fairSharePreemptionTimeout", d.between(0, 10))
	}
}

func minSharePreemption(d *draft) {
	for _, q := range some(d, 70, d.leaves()) {
		q.elements = withElement(q.elements, "minResources", d.resources(pick(d, 0.15, 0.3, 0.5), false))
		if d.chance(30) {
			d.element(q, "minSharePreemptionTimeout", d.between(0, 10))
		}
	}
	d.global("defaultMinSharePreemptionTimeout", d.between(0, 6))
}

func fairShareThreshold(d *draft) {
	d.global("defaultFairSharePreemptionThreshold", pick(d, 0.2, 0.8, 1, 1.5))
	for _, q := range some(d, 20, d.queues()) {
		d.element(q, "fairSharePreemptionThreshold", pick(d, 0, 0.3, 0.9, 1))
	}
}

func utilizationThreshold(d *draft) {
	d.set(fair+"preemption.cluster-utilization-threshold", pick(d, 0, 0.3, 0.95, 1))
}

func killDelays(d *draft) {
	d.set(fair+"waitTimeBeforeKill", pick(d, 0, 1000, 2300, 5000))
	d.set(fair+"waitTimeBeforeNextStarvationCheck", pick(d, 0, 1000, 10000))
}

func allowPreemptionFrom(d *draft) {
	for _, q := range some(d, 40, d.queues()) {
		d.element(q, "allowPreemptionFrom", d.chance(15))
	}
}

// spareAMs makes the AMs large, so that they are often all that would make room.
func spareAMs(d *draft) {
	for _, app := range d.apps() {
		if app.AM == nil {
			app.AM = map[string]any{"memory": pick(d, 2048, 3072)}
		}
	}
	d.topLevel = withElement(d.topLevel, "queueMaxAMShareDefault", -1)
	if d.chance(60) {
		d.set(fair+"am.preemption", false)
		return
	}
	for _, q := range some(d, 70, d.leaves()) {
		d.set(fair+"am.preemption."+q.path, false)
	}
}
