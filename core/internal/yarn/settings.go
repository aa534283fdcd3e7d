package yarn

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
)

// Settings are the ResourceManager's own, which hold under either scheduler.
type Settings struct {
	Types                        resource.Types
	MinAllocation, MaxAllocation resource.Vector
	// MaxAllocationWaitMs is how long after the start MaxAllocation holds whatever the nodes' sizes.
	MaxAllocationWaitMs int64
	ProfilesEnabled     bool
}

// ReadSettings reads them. OnNodes names custom resources to add if they are not declared.
func ReadSettings(p *props.Set, onNodes []string) Settings {
	set := Settings{
		Types:               resource.Standard(),
		MinAllocation:       resource.Vector{p.Int64("yarn.scheduler.minimum-allocation-mb", 1024), p.Int64("yarn.scheduler.minimum-allocation-vcores", 1)},
		MaxAllocation:       resource.Vector{p.Int64("yarn.scheduler.maximum-allocation-mb", 8192), p.Int64("yarn.scheduler.maximum-allocation-vcores", 4)},
		MaxAllocationWaitMs: p.Int64("yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", 10_000),
		ProfilesEnabled:     p.Bool("yarn.resourcemanager.resource-profiles.enabled", false),
	}
	for _, name := range onNodes[:min(len(onNodes), resource.MaxTypes-len(set.Types))] {
		set.MaxAllocation[len(set.Types)] = math.MaxInt64
		set.Types = append(set.Types, resource.Type{Name: name})
	}
	return set
}
