package storm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/report"
)

// strategy is what sets Storm's scheduling strategies apart.
type strategy struct {
	name   string
	scores scoring
	// reranks says that nodes are ranked again as the search goes on, not only after a dead end.
	reranks bool
	// roundRobin deals executors out to nodes that no other topology uses.
	roundRobin bool
	// constrained obeys topology.ras.constraints.
	constrained bool
}

// scoring is which shares of free resources rank the nodes.
type scoring int

const (
	meanThenLeast scoring = iota
	meanOnly
	leastThenMean
)

func strategies() []strategy {
	return []strategy{
		{name: "DefaultResourceAwareStrategy", reranks: true},
		{name: "GenericResourceAwareStrategy", reranks: true},
		{name: "DefaultResourceAwareStrategyOld", scores: leastThenMean},
		{name: "GenericResourceAwareStrategyOld", scores: meanOnly, reranks: true},
		{name: "RoundRobinResourceAwareStrategy", roundRobin: true},
		{name: "ConstraintSolverStrategy", reranks: true, constrained: true},
	}
}

const strategyKey = "topology.scheduler.strategy"

// readStrategy also returns the verdict of every round, if Nimbus could not use the strategy.
func readStrategy(c *config, allowed []string) (strategy, *verdict) {
	all := strategies()
	written := c.text(strategyKey, strategyPackage+all[0].name)
	class := written
	if strings.HasPrefix(class, "backtype.storm") {
		class = strings.ReplaceAll(class, "backtype.storm", "org.apache.storm")
	}
	i := slices.IndexFunc(all, func(s strategy) bool { return namesClass(c, strategyKey, class, strategyPackage, s.name) })
	chosen := strategy{name: class}
	if i >= 0 {
		chosen, class = all[i], strategyPackage+all[i].name
	}
	var v verdict
	switch {
	case allowed != nil && !slices.Contains(allowed, class):
		v = because(report.BadStrategy, "its strategy, %s, is not in nimbus.scheduler.strategy.class.whitelist", class)
		v.status = fmt.Sprintf("Unsuccessful in scheduling - %s is not an allowed strategy. Please make sure your %s config is one of the allowed strategies: [%s]",
			class, strategyKey, strings.Join(allowed, ", "))
	case i >= 0:
		return chosen, nil
	case strings.HasPrefix(class, "org.apache.storm.") || !strings.Contains(class, "."):
		v = because(report.BadStrategy, "Storm has no strategy named %s", class)
		v.status = "Unsuccessful in scheduling - failed to create instance of topology strategy " + written + ". Please check logs for details"
	default:
		c.findings.Warnf(c.get(strategyKey).Source, "not-modelled", "%s is %s, of which Fairground has no twin; it uses %s", strategyKey, class, all[0].name)
		return all[0], nil
	}
	c.findings.Warnf(c.get(strategyKey).Source, "bad-strategy", "a topology with this setting is never scheduled: %s", v.reason.Message)
	return chosen, &v
}
