package yarn

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
)

// These properties bound a container's size.
const (
	MinMemoryKey = "yarn.scheduler.minimum-allocation-mb"
	MaxMemoryKey = "yarn.scheduler.maximum-allocation-mb"
	MinVCoresKey = "yarn.scheduler.minimum-allocation-vcores"
	MaxVCoresKey = "yarn.scheduler.maximum-allocation-vcores"
)

// ConstraintHandlerKey says who, if anyone, deals with placement constraints.
const ConstraintHandlerKey = "yarn.resourcemanager.placement-constraints.handler"

// Settings are the ResourceManager's own, which hold under either scheduler.
type Settings struct {
	Types                        resource.Types
	MinAllocation, MaxAllocation resource.Vector
	// MaxAllocationWaitMs is how long after the start MaxAllocation applies in full, whatever the nodes' sizes.
	MaxAllocationWaitMs int64
	ProfilesEnabled     bool
	// ACLsEnabled says that queues' ACLs are enforced. Without it anyone may submit anywhere.
	ACLsEnabled bool
	// TakesConstraints says that an AM may send scheduling requests.
	TakesConstraints bool
}

// ReadSettings reads the ResourceManager's settings. OnNodes names the custom resources that nodes have, which are
// added if they are not declared. It allows a minimum allocation of zero, which only the FairScheduler accepts.
func ReadSettings(p *props.Set, onNodes []string) Settings {
	set := Settings{
		Types:               readTypes(p, onNodes),
		MaxAllocationWaitMs: p.Int64("yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", 10_000),
		ProfilesEnabled:     p.Bool("yarn.resourcemanager.resource-profiles.enabled", false),
		ACLsEnabled:         p.Bool("yarn.acl.enable", false),
		TakesConstraints:    p.String(ConstraintHandlerKey, "disabled") != "disabled",
	}
	set.MinAllocation[resource.Memory], set.MaxAllocation[resource.Memory] = readBounds(
		p, "memory-mb", MinMemoryKey, MaxMemoryKey, 1024, 8192)
	set.MinAllocation[resource.VCores], set.MaxAllocation[resource.VCores] = readBounds(
		p, "vcores", MinVCoresKey, MaxVCoresKey, 1, 4)
	for i := resource.VCores + 1; i < len(set.Types); i++ {
		set.MinAllocation[i] = p.Int64(typeKey(set.Types[i].Name, "minimum-allocation"), 0)
		set.MaxAllocation[i] = p.Int64(typeKey(set.Types[i].Name, "maximum-allocation"), math.MaxInt64)
	}
	for _, key := range []string{maxAttemptsKey, "yarn.resourcemanager.am.global.max-attempts"} {
		attempts := p.Int(key, 2)
		if attempts <= 0 {
			p.Findings.Errorf(p.Source(key), "bad-value", "%s is %d, and must be at least 1", key, attempts)
		}
	}
	return set
}

// readBounds reads the minimum and maximum allocation of memory or vcores. The keys under yarn.resource-types win, as
// in ResourceUtils.getAllocation, though YARN checks only those under yarn.scheduler.
func readBounds(p *props.Set, name, minKey, maxKey string, defaultMin, defaultMax int) (minimum, maximum int64) {
	minimum, maximum = int64(p.Int(minKey, defaultMin)), int64(p.Int(maxKey, defaultMax))
	if minimum < 0 {
		p.Findings.Errorf(p.Source(minKey), "allocation-range", "%s is %d, and cannot be negative", minKey, minimum)
	} else if minimum > maximum {
		p.Findings.Errorf(p.Source(minKey, maxKey), "allocation-range",
			"%s is %d, which is more than the %d of %s", minKey, minimum, maximum, maxKey)
	}
	ownMin := p.Int64(typeKey(name, "minimum-allocation"), -1)
	if ownMin != -1 {
		minimum = ownMin
	}
	ownMax := p.Int64(typeKey(name, "maximum-allocation"), -1)
	if ownMax != -1 {
		maximum = ownMax
	}
	return minimum, maximum
}
