package known

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const consumersKey = "topology.metrics.consumer.register"

var stormNames = strings.Fields(`
	blacklist.scheduler.strategy
	nimbus.executors.perTopology nimbus.monitor.freq.secs nimbus.scheduler.strategy.class.whitelist nimbus.topology.validator
	resource.aware.scheduler.constraint.max.state.search resource.aware.scheduler.max.topology.scheduling.attempts
	resource.aware.scheduler.priority.strategy resource.aware.scheduler.user.pools
	scheduling.timeout.seconds.per.topology
	storm.network.topography.plugin storm.scheduler storm.worker.min.cpu.pcore.percent
	supervisor.cpu.capacity supervisor.memory.capacity.mb supervisor.resources.map supervisor.slots.ports
	topology.acker.cpu.pcore.percent topology.acker.executors
	topology.acker.resources.offheap.memory.mb topology.acker.resources.onheap.memory.mb
	topology.component.cpu.pcore.percent topology.component.resources.map
	topology.component.resources.offheap.memory.mb topology.component.resources.onheap.memory.mb
	topology.eventlogger.executors topology.isolate.machines topology.max.task.parallelism
	topology.metrics.consumer.cpu.pcore.percent topology.metrics.consumer.register
	topology.metrics.consumer.resources.offheap.memory.mb topology.metrics.consumer.resources.onheap.memory.mb
	topology.priority topology.ras.acker.executors.per.worker
	topology.ras.constraint.max.state.search topology.ras.constraint.max.time.secs topology.ras.constraints
	topology.ras.one.component.per.worker topology.ras.one.executor.per.worker topology.ras.order.executors.by.proximity.needs
	topology.scheduler.favored.nodes topology.scheduler.strategy topology.scheduler.unfavored.nodes
	topology.spread.components topology.tasks topology.worker.max.heap.size.mb topology.workers worker.heap.memory.mb`)

// jvmOptions are read for the size of the heap. They often hold a key store's password too.
var jvmOptions = strings.Fields(`
	worker.childopts worker.gc.childopts
	topology.worker.childopts topology.worker.gc.childopts topology.worker.logwriter.childopts`)

// stormFlags matter only by being set, so their values are masked.
var stormFlags = []string{"nimbus.seeds", "scheduler.config.loader.uri", "supervisor.numa.meta"}

var heapOption = regexp.MustCompile(`Xmx[0-9]{1,15}[kmgKMG]`)

func stormReads(name string) bool {
	return slices.Contains(stormNames, name) || slices.Contains(jvmOptions, name) || slices.Contains(stormFlags, name)
}

func stormValue(name string, value any) any {
	consumers, isList := value.([]any)
	switch {
	case slices.Contains(stormFlags, name):
		return masked(value)
	case slices.Contains(jvmOptions, name):
		return rewritten(value, onlyHeap)
	case name == consumersKey && isList:
		return eachItem(consumers, func(consumer any) any { return only(consumer, "class", "parallelism.hint") })
	case name == consumersKey:
		return masked(value)
	}
	return value
}

func onlyHeap(options string) string {
	heap := heapOption.FindString(options)
	if heap != "" {
		return "-" + heap
	}
	text, _ := masked(options).(string)
	return text
}

// resemblesStormName reports whether a name is one of Storm's, or a likely misspelling of one.
func resemblesStormName(name string) bool {
	const maxEdits = 2
	isNear := func(meant string) bool {
		return max(len(name)-len(meant), len(meant)-len(name)) <= maxEdits &&
			levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(meant)) <= maxEdits
	}
	return slices.ContainsFunc(stormNames, isNear) || slices.ContainsFunc(jvmOptions, isNear) || slices.ContainsFunc(stormFlags, isNear)
}
