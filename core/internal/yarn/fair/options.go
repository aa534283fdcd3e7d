package fair

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	prefix          = "yarn.scheduler.fair."
	amPreemptionKey = prefix + "am.preemption"
)

// options are the scheduler's properties, which only a restart changes.
type options struct {
	// updateIntervalMs is zero if there are no updates.
	updateIntervalMs int64
	increment        resource.Vector
	impliedRules     []config.Rule
	sizeBasedWeight  bool

	assignMultiple, dynamicMaxAssign bool
	maxAssign                        int

	// passIntervalMs is zero without continuous scheduling.
	passIntervalMs int64
	// delays are the shares of the nodes to pass up before settling for a rack, and then for any
	// node. Under continuous scheduling they are milliseconds.
	delays         [2]float64
	waitsForPlaces bool

	// smallestReservation is the least ask for which a node is reserved.
	smallestReservation resource.Vector
	reservableNodes     float32

	preempts      bool
	busyThreshold float32
	// killWaitMs runs from marking a victim to its death, and restMs to the starved app's next check.
	killWaitMs, restMs int64
	preemptsAMs        bool
	preemptsAMsIn      map[string]bool
}

func readOptions(p *props.Set, types resource.Types) *options {
	o := &options{
		updateIntervalMs: readUpdateInterval(p),
		increment:        readIncrement(p, types),
		impliedRules:     config.ImpliedRules(p.Bool(prefix+"user-as-default-queue", true), p.Bool(prefix+"allow-undeclared-pools", true)),
		sizeBasedWeight:  p.Bool(prefix+"sizebasedweight", false),
		assignMultiple:   p.Bool(prefix+"assignmultiple", false),
		dynamicMaxAssign: p.Bool(prefix+"dynamic.max.assign", true),
		maxAssign:        p.Int(prefix+"max.assign", -1),
		reservableNodes:  p.Float32(prefix+"reservable-nodes", 0.05),
	}
	for i, level := range []string{"node", "rack"} {
		o.delays[i] = float64(min(p.Float32(prefix+"locality.threshold."+level, -1), 1))
	}
	o.readContinuous(p)
	o.waitsForPlaces = !(o.delays[0] < 0 || o.delays[1] < 0)
	o.smallestReservation = yarn.Scale(&o.increment, float64(p.Float32("yarn.scheduler.reservation-threshold.increment-multiple", 2)))
	o.readPreemption(p)
	warnOfOthers(p)
	return o
}

// readContinuous parses its keys even if it is off, as Hadoop does.
func (o *options) readContinuous(p *props.Set) {
	const sleepKey = prefix + "continuous-scheduling-sleep-ms"
	sleepMs := int64(p.Int(sleepKey, 5))
	delays := [2]float64{float64(p.Int64(prefix+"locality-delay-node-ms", -1)), float64(p.Int64(prefix+"locality-delay-rack-ms", -1))}
	if !p.Bool(prefix+"continuous-scheduling-enabled", false) {
		return
	}
	if sleepMs < 1 {
		yarn.NotModelled(p, sleepKey, "the nodes are offered once in each millisecond")
	}
	o.passIntervalMs, o.delays = max(sleepMs, 1), delays
}

func readUpdateInterval(p *props.Set) int64 {
	const key, fallback = prefix + "update-interval-ms", 500
	intervalMs := p.Int64(key, fallback)
	if intervalMs < 0 {
		p.Findings.Warnf(p.Source(key), "ignored-value", "%s is negative, so Hadoop uses %d", key, fallback)
		return fallback
	} else if intervalMs == 0 {
		p.Findings.Warnf(p.Source(key), "surprising-value", "%s is 0, so Hadoop never works out any demand, and no app ever runs", key)
	}
	return min(intervalMs, longestWaitMs)
}

var incrementSyntax = regexp.MustCompile(`^([0-9]+) ?([a-zA-Z]*)$`)

// readIncrement reads the step to which asks are rounded. A resource type's own key wins.
func readIncrement(p *props.Set, types resource.Types) (step resource.Vector) {
	for i, t := range types {
		name := t.Name
		if i == resource.Memory {
			name = "memory-mb"
		}
		key := "yarn.resource-types." + name + ".increment-allocation"
		if text, ok := p.Lookup(key); ok {
			if step[i], ok = parseIncrement(text, t); !ok {
				p.Findings.Errorf(p.Source(key), "bad-value", "%s must be a whole number and perhaps a unit, with no space around them, not %q", key, text)
				continue
			}
		} else if i == resource.Memory {
			key = "yarn.scheduler.increment-allocation-mb"
			step[i] = p.Int64(key, 1024)
		} else if i == resource.VCores {
			key = "yarn.scheduler.increment-allocation-vcores"
			step[i] = int64(p.Int(key, 1))
		}
		if i <= resource.VCores && step[i] <= 0 {
			p.Findings.Errorf(p.Source(key), "allocation-range", "%s is %d, and must be at least 1", key, step[i])
		}
	}
	return step
}

func parseIncrement(text string, t resource.Type) (int64, bool) {
	match := incrementSyntax.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	step, err := strconv.ParseInt(match[1], 10, 64)
	if err == nil {
		step, err = t.Amount(scenario.Quantity{Value: step, Unit: match[2]})
	}
	return step, err == nil
}

func (o *options) readPreemption(p *props.Set) {
	o.preemptsAMs, o.preemptsAMsIn = p.Bool(amPreemptionKey, true), map[string]bool{}
	for _, key := range p.Names() {
		if path, ok := strings.CutPrefix(key, amPreemptionKey+"."); ok {
			o.preemptsAMsIn[path] = p.Bool(key, true)
		}
	}
	if o.preempts = p.Bool(prefix+"preemption", false); !o.preempts {
		return
	}
	o.busyThreshold = p.Float32(utilizationKey, defaultUtilization)
	if o.killWaitMs = int64(p.Int(killWaitKey, defaultKillWaitMs)); o.killWaitMs < 0 {
		p.Findings.Errorf(p.Source(killWaitKey), "bad-value", "%s is negative, which would crash the ResourceManager at the first preemption", killWaitKey)
	}
	// YARN adds ten passes or else four heartbeats, but reads the heartbeats' interval before it is set.
	o.restMs = o.killWaitMs + 10*o.passIntervalMs + min(p.Int64(prefix+"waitTimeBeforeNextStarvationCheck", 10_000), longestWaitMs)
}

// knownKeys are all of the scheduler's, without the prefix.
var knownKeys = []string{
	"allocation.file", "user-as-default-queue", "allow-undeclared-pools", "update-interval-ms", "sizebasedweight",
	"assignmultiple", "dynamic.max.assign", "max.assign", "locality.threshold.node", "locality.threshold.rack", "reservable-nodes",
	"preemption", "preemption.cluster-utilization-threshold", "waitTimeBeforeKill", "waitTimeBeforeNextStarvationCheck", "am.preemption",
	"continuous-scheduling-enabled", "continuous-scheduling-sleep-ms", "locality-delay-node-ms", "locality-delay-rack-ms",
}

func warnOfOthers(p *props.Set) {
	yarn.WarnUnmodelled(p)
	if key := "yarn.resourcemanager.scheduler.monitor.enable"; p.Bool(key, false) {
		yarn.NotModelled(p, key, "its policies are the CapacityScheduler's; the FairScheduler has %spreemption", prefix)
	}
	for _, key := range p.Unread() {
		name, isOurs := strings.CutPrefix(key, prefix)
		if !isOurs {
			continue
		}
		if nearest := finding.Nearest(name, knownKeys); nearest == "" {
			p.Findings.Warnf(p.Source(key), "unknown-property", "the FairScheduler has no property %s", key)
		} else if nearest != name {
			p.Findings.Warnf(p.Source(key), "unknown-property", "the FairScheduler has no property %s; did you mean %s?", key, prefix+nearest)
		}
	}
}
