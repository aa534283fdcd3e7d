package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/storm/status"
	"github.com/fairground-sim/fairground/core/report"
)

const strategyPackage = schedulerPackage + "strategies.scheduling."

// The property that names a topology's strategy, and its default.
const (
	StrategyKey          = "topology.scheduler.strategy"
	DefaultStrategyClass = strategyPackage + "DefaultResourceAwareStrategy"
)

// Strategy holds the differences between Storm's scheduling strategies. Package strategy has their rules.
type Strategy struct {
	Name     string
	NodeSort NodeSortType
	// SortNodesForEachExecutor says that nodes are sorted again as the search goes
	// on. Otherwise they are sorted again only after a backtrack.
	SortNodesForEachExecutor bool
	// RoundRobin spreads executors over nodes that no other topology uses.
	RoundRobin bool
	// ConstraintSolver obeys topology.ras.constraints.
	ConstraintSolver bool
}

// NodeSortType says how nodes are compared (BaseResourceAwareStrategy.NodeSortType).
type NodeSortType int

// Each compares a node's shares of the free resources.
const (
	// SortCommon compares the mean share, and then the least.
	SortCommon NodeSortType = iota
	// SortGenericRAS compares only the mean share.
	SortGenericRAS
	// SortDefaultRAS compares the least share, and then the mean.
	SortDefaultRAS
)

// strategies lists the default first.
func strategies() []Strategy {
	return []Strategy{
		{Name: "DefaultResourceAwareStrategy", SortNodesForEachExecutor: true},
		{Name: "GenericResourceAwareStrategy", SortNodesForEachExecutor: true},
		{Name: "DefaultResourceAwareStrategyOld", NodeSort: SortDefaultRAS},
		{Name: "GenericResourceAwareStrategyOld", NodeSort: SortGenericRAS, SortNodesForEachExecutor: true},
		{Name: "RoundRobinResourceAwareStrategy", RoundRobin: true},
		{Name: "ConstraintSolverStrategy", SortNodesForEachExecutor: true, ConstraintSolver: true},
	}
}

// readStrategy follows ReflectionUtils.newSchedulerStrategyInstance. If that would
// throw, it also returns the status that the topology gets in every round.
func readStrategy(c *properties, allowed []string) (Strategy, *status.Status) {
	all := strategies()
	written := c.text(StrategyKey, DefaultStrategyClass)
	class := written
	if strings.HasPrefix(class, "backtype.storm") {
		class = strings.ReplaceAll(class, "backtype.storm", "org.apache.storm")
	}
	i := slices.IndexFunc(all, func(s Strategy) bool { return c.matchesClass(StrategyKey, class, strategyPackage, s.Name) })
	chosen := Strategy{Name: class}
	if i >= 0 {
		chosen, class = all[i], strategyPackage+all[i].Name
	}
	var failure status.Status
	switch {
	case allowed != nil && !slices.Contains(allowed, class):
		failure = status.Because(report.BadStrategy, "its strategy, %s, is not in %s", class, AllowedStrategiesKey)
		failure.Text = fmt.Sprintf("Unsuccessful in scheduling - %s is not an allowed strategy. "+
			"Please make sure your %s config is one of the allowed strategies: [%s]",
			class, StrategyKey, strings.Join(allowed, ", "))
	case i >= 0:
		return chosen, nil
	case strings.HasPrefix(class, "org.apache.storm.") || !strings.Contains(class, "."):
		failure = status.Because(report.BadStrategy, "Storm has no strategy named %s", class)
		failure.Text = "Unsuccessful in scheduling - failed to create instance of topology strategy " +
			written + ". Please check logs for details"
	default:
		c.warnOfCustomClass(StrategyKey, class, all[0].Name)
		return all[0], nil
	}
	c.findings.Warnf(c.get(StrategyKey).Source, "bad-strategy",
		"a topology with this setting is never scheduled: %s", failure.Reason.Message)
	return chosen, &failure
}
