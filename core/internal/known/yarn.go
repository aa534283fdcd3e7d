package known

import (
	"regexp"
	"slices"
	"strings"
)

// yarnNames are read, and stand outside the families below.
var yarnNames = strings.Fields(`
	yarn.acl.enable yarn.acl.reservation-enable yarn.authorization-provider
	yarn.cluster.max-application-priority yarn.federation.enabled
	yarn.node-labels.enabled yarn.node-labels.exclusive-enforced-partitions
	yarn.nodemanager.distributed-scheduling.enabled
	yarn.resourcemanager.am.global.max-attempts yarn.resourcemanager.am.max-attempts
	yarn.resourcemanager.application-tag-based-placement.enable
	yarn.resourcemanager.node-labels.am.allow-non-exclusive-allocation
	yarn.resourcemanager.node-labels.am.default-node-label-expression
	yarn.resourcemanager.nodemanagers.heartbeat-interval-ms
	yarn.resourcemanager.nodemanagers.heartbeat-interval-scaling-enable
	yarn.resourcemanager.opportunistic-container-allocation.enabled
	yarn.resourcemanager.placement-constraints.handler yarn.resourcemanager.resource-profiles.enabled
	yarn.resourcemanager.scheduler.class yarn.resourcemanager.submission-preprocessor.enabled
	yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms
	yarn.scheduler.configuration.store.class`)

// yarnFamilies are read whole.
var yarnFamilies = strings.Fields(`
	fairground. yarn.resource-types
	yarn.resourcemanager.monitor.capacity. yarn.resourcemanager.reservation-system. yarn.resourcemanager.scheduler.monitor.
	yarn.scheduler.capacity.multi-node-sorting.policy yarn.scheduler.fair.am.preemption yarn.scheduler.queue-placement-rules`)

// Names under schedulerPrefix hold the path of a queue, a label or a user, so they are known by how they end.
const schedulerPrefix = "yarn.scheduler."

var schedulerEndings = strings.Fields(`
	capacity queues state priority weight reservable policy -partitions resource-calculator
	enable enabled preemption fail-fast allow-zero-capacity-sum allow-move-reservation
	-allocation -mb -vcores -ms -interval -lifetime -expiration-time -depth -threads -backlogs -multiple
	-application -applications -apps -percent -factor -delay -full-reset -assignments -all-nodes -reserved-containers
	accessible-node-labels default-node-label-expression include-port-in-node-name
	_applications _queue _jobs _reservations
	-mappings mapping-rule-format mapping-rule-json mapping-rule-json-file
	-window reservation-agent reservation-planner reservation-move-on-expiry
	user-as-default-queue allow-undeclared-pools sizebasedweight assignmultiple max.assign
	threshold.node threshold.rack reservable-nodes -threshold waitTimeBeforeKill waitTimeBeforeNextStarvationCheck`)

func readsOfYARN(name string) bool {
	if strings.HasPrefix(name, schedulerPrefix) && slices.ContainsFunc(schedulerEndings, func(end string) bool { return strings.HasSuffix(name, end) }) {
		return true
	}
	return slices.Contains(yarnNames, name) || slices.ContainsFunc(yarnFamilies, func(start string) bool { return strings.HasPrefix(name, start) })
}

var figure = regexp.MustCompile(`^\s*(?i:true|false|-?\d{1,5}(\.\d{1,5})?)\s*$`)

// isSchedulersFigure knows a switch or a small number under a scheduler's prefix.
// Its name is most likely misspelt, and whoever mends the name needs the value.
func isSchedulersFigure(name, value string) bool {
	return strings.HasPrefix(name, schedulerPrefix) && figure.MatchString(value)
}
