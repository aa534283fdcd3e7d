package generate

import (
	"fmt"
	"strings"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

// FairConfigurations has no apps. It makes random edits to a valid allocation file, at start or in a reload.
// Only Hadoop can say which of the results are broken.
func FairConfigurations() Family {
	return Family{scheduler: "fair", base: (*builder).addCluster, background: fairFeatures(), finish: func(b *builder) {
		sound := b.allocationFile()
		for range pick(b, 0, 1, 1, 1, 1, 2) {
			pick(b, fairTampering...)(b)
		}
		tampered := b.allocationFile()
		if b.chance(15) {
			edit := pick(b, textEdits...)
			tampered = strings.Replace(tampered, edit[0], edit[1], pick(b, 1, -1))
		}
		b.Apps, b.Users, b.Profiles, b.Events, b.Allocations = nil, nil, nil, nil, tampered
		if b.chance(35) {
			b.Allocations = sound
			b.reload(spec.Second, tampered)
		}
	}}
}

// setQueueElement gives one of the queues one of the values, in one of the elements, which are separated by spaces.
func setQueueElement(names string, values ...string) func(*builder) {
	return func(b *builder) {
		b.element(pick(b, b.allQueues()...), pick(b, strings.Fields(names)...), pick(b, values...))
	}
}

// setTopLevelElement gives one of the values to an element outside any queue.
func setTopLevelElement(names string, values ...string) func(*builder) {
	return func(b *builder) { b.global(pick(b, strings.Fields(names)...), pick(b, values...)) }
}

var (
	oddTexts     = append([]string{"", " ", "NaN", "<![CDATA[2]]>", "<!-- two -->2", "<b>2</b>", "+3"}, oddNumbers...)
	oddResources = []string{
		"1024 mb", "2 vcores", "4 gb, 2 vcores", "-1024 mb, 2 vcores", "1024 mb, -2 vcores", "1024mb2vcores", "1024.9 mb, 2.5 vcores", "",
		"3000000000 mb, 2 vcores", "50%", "150%", "-5%", "50 %", "50% memory", "50% cpu, 25% memory", "50% memory, 4 vcores", "half", "1024, 2",
		"memory-mb=1024", "memory-mb=1Gi, vcores=2", "memory-mb=50%, vcores=2", "memory=1024, vcores=2", "memory-mb=1024, ssd=2", "vcores=-1",
		"memory-mb=1024.5", "memory-mb=", "vcores = 2 , memory-mb = 2048", "memory-mb=50%", "memory-mb=5000000000", "1024 mb, 2 vcores, 1 gpu",
	}
	oddPolicies = []string{"fifo", "fair", "drf", "DRF", "Fair", "lottery", "", " drf ", "java.lang.String"}
)

var fairTampering = []func(*builder){
	setQueueElement("weight maxRunningApps maxAMShare", oddTexts...),
	setQueueElement("weight maxRunningApps maxAMShare", oddTexts...),
	setQueueElement("minSharePreemptionTimeout fairSharePreemptionTimeout fairSharePreemptionThreshold allowPreemptionFrom", oddTexts...),
	setQueueElement("minResources maxResources", oddResources...),
	setQueueElement("minResources maxResources", oddResources...),
	setQueueElement("maxChildResources maxContainerAllocation", oddResources...),
	setQueueElement("schedulingPolicy schedulingMode", oddPolicies...),
	setQueueElement("aclSubmitApps aclAdministerApps", "", " ", "*", "ana bo cy"),
	setQueueElement("reservation maxAMShare colour userMaxAppsDefault", "0.5", ""),
	setTopLevelElement("queueMaxAppsDefault userMaxAppsDefault queueMaxAMShareDefault", oddTexts...),
	setTopLevelElement("defaultFairSharePreemptionTimeout defaultMinSharePreemptionTimeout defaultFairSharePreemptionThreshold fairSharePreemptionTimeout", oddTexts...),
	setTopLevelElement("queueMaxResourcesDefault", oddResources...),
	setTopLevelElement("defaultQueueSchedulingPolicy defaultQueueSchedulingMode", oddPolicies...),
	setTopLevelElement("weight colour queuePlacementPolicy", "1", ""),
	func(b *builder) {
		pick(b, b.allQueues()...).add(pick(b, "", " ", "a.b", " padded ", "root", "Root", "etl", "my queue", "default", "\u00e9t\u00e9"))
	},
	func(b *builder) {
		pick(b, b.allQueues()...).attributes = pick(b, ` type="parent"`, ` type="leaf"`, ` type="PARENT"`)
	},
	func(b *builder) {
		b.topLevel = append(b.topLevel, pick(b, `<queue name="root"/>`, `<queue name="beside"/>`, `<queue/>`, `<pool name="etl"/>`, `<user/>`,
			fmt.Sprintf(`<user name="ana"><maxRunningApps>%s</maxRunningApps></user>`, pick(b, oddTexts...))))
	},
	randomRules, randomRules, randomRules,
	setGlobalProperty(fair, "update-interval-ms max.assign locality.threshold.node reservable-nodes", oddNumbers...),
	setGlobalProperty(yarnScheduler, "increment-allocation-mb increment-allocation-vcores reservation-threshold.increment-multiple", oddNumbers...),
	allocationFault, resourceTypeFault,
}

var textEdits = [][2]string{
	{"allocations>", "allocation>"}, {"</allocations>", ""}, {"</queue>", "</pool>"}, {"<queue ", "<Queue "}, {`name="`, `Name="`},
	{"<allocations>", `<?xml version="1.0"?><!-- a note --><allocations>`}, {"<allocations>", `<!DOCTYPE allocations><allocations>`},
	{"<allocations>", ` <?xml version="1.0"?><allocations>`}, {"<allocations>", `<allocations xmlns="urn:x">stray text`},
	{"</queue>", "R&D</queue>"}, {"</allocations>", "</allocations><allocations/>"}, {"\n", "\r\n"}, {`"`, `'`}, {"</queue>", "<!-- a -- b --></queue>"},
}

// randomRules draws placement rules with no regard to which may follow which.
func randomRules(b *builder) {
	rule := func() string {
		name := pick(b, "specified", "user", "primaryGroup", "secondaryGroupExistingQueue", "default", "default", "reject", "nestedUserQueue", "lottery")
		return fmt.Sprintf(`rule name=%q%s`, name, pick(b, "", "", b.createAttribute(), ` create="false"`, ` create="no"`, ` queue="a..b"`, ` queue="etl"`))
	}
	var rules []string
	for range b.between(1, 3) {
		if b.chance(25) {
			outer := pick(b, `rule name="nestedUserQueue"`+b.createAttribute(), rule())
			rules = append(rules, "<"+outer+">", "  <"+rule()+"/>", "</rule>")
		} else {
			rules = append(rules, "<"+rule()+"/>")
		}
	}
	b.setPolicy(rules)
}
