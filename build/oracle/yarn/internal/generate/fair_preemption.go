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

func fairPreemptionBase(b *builder) {
	b.addCluster()
	b.addBorrowers()
	b.setAlways(fair+"preemption", true)
}

func fairSharePreemption(b *builder) {
	if b.chance(60) {
		b.global(pick(b, "defaultFairSharePreemptionTimeout", "defaultFairSharePreemptionTimeout", "fairSharePreemptionTimeout"), b.between(0, 6))
		return
	}
	for _, q := range some(b, 70, b.allQueues()) {
		b.element(q, "fairSharePreemptionTimeout", b.between(0, 10))
	}
}

func minSharePreemption(b *builder) {
	for _, q := range some(b, 70, b.leaves()) {
		q.elements = withElement(q.elements, "minResources", b.resources(pick(b, 0.15, 0.3, 0.5), false))
		if b.chance(30) {
			b.element(q, "minSharePreemptionTimeout", b.between(0, 10))
		}
	}
	b.global("defaultMinSharePreemptionTimeout", b.between(0, 6))
}

func fairShareThreshold(b *builder) {
	b.global("defaultFairSharePreemptionThreshold", pick(b, 0.2, 0.8, 1, 1.5))
	for _, q := range some(b, 20, b.queues()) {
		b.element(q, "fairSharePreemptionThreshold", pick(b, 0, 0.3, 0.9, 1))
	}
}

func utilizationThreshold(b *builder) {
	b.set(fair+"preemption.cluster-utilization-threshold", pick(b, 0, 0.3, 0.95, 1))
}

func killDelays(b *builder) {
	b.set(fair+"waitTimeBeforeKill", pick(b, 0, 1000, 2300, 5000))
	b.set(fair+"waitTimeBeforeNextStarvationCheck", pick(b, 0, 1000, 10000))
}

func allowPreemptionFrom(b *builder) {
	for _, q := range some(b, 40, b.queues()) {
		b.element(q, "allowPreemptionFrom", b.chance(15))
	}
}

// spareAMs makes the AMs large, so that they are often all that would make room.
func spareAMs(b *builder) {
	for _, app := range b.apps() {
		if app.AM == nil {
			app.AM = map[string]any{"memory": pick(b, 2048, 3072)}
		}
	}
	b.topLevel = withElement(b.topLevel, "queueMaxAMShareDefault", -1)
	if b.chance(60) {
		b.set(fair+"am.preemption", false)
		return
	}
	for _, q := range some(b, 70, b.leaves()) {
		b.set(fair+"am.preemption."+q.path, false)
	}
}
