package input

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

const userPoolsKey = "resource.aware.scheduler.user.pools"

// stormFiles is what Storm's files say that only counts once all have been read.
type stormFiles struct {
	// poolFiles set only the user pools, and yamlFiles are other configuration.
	poolFiles, yamlFiles []string
	pages                []*topologyPage
	drawings             []*drawing
}

// isStormConfig knows storm.yaml, defaults.yaml, user-resource-pools.yaml and the UI's cluster/configuration.
func isStormConfig(root *yamltree.Node) bool {
	families := []string{"storm", "nimbus", "supervisor", "topology", "worker", "resource", "scheduler", "scheduling", "blacklist", "ui", "drpc", "logviewer"}
	return root.Kind == yamltree.Map && slices.ContainsFunc(root.Items, func(entry *yamltree.Node) bool {
		family, _, dotted := strings.Cut(entry.Key, ".")
		return dotted && slices.Contains(families, family)
	})
}

// isReadByStorm matters because Storm's parser lets the later of two equal keys hold.
func isReadByStorm(root *yamltree.Node) bool {
	return isFlux(root) || isStormConfig(root) && !isScenario(root)
}

func (l *loader) parseStormConfig(root *yamltree.Node) *scenario.Scenario {
	sc := &scenario.Scenario{Scheduler: scenario.Storm}
	decode(root, &sc.Config, l.findings)
	if len(root.Items) == 1 && root.Get(userPoolsKey) != nil {
		l.storm.poolFiles = append(l.storm.poolFiles, root.Source.File)
	} else {
		l.storm.yamlFiles = append(l.storm.yamlFiles, root.Source.File)
	}
	return sc
}

func (l *loader) settleStorm(whole *scenario.Scenario) {
	// Storm prefers user-resource-pools.yaml to storm.yaml, whichever is given last.
	if i := slices.IndexFunc(whole.Config, func(p scenario.Property) bool {
		return p.Value != nil && slices.Contains(l.storm.poolFiles, p.Source.File)
	}); i >= 0 {
		preferred := whole.Config[i].Source.File
		whole.Config = slices.DeleteFunc(whole.Config, func(p scenario.Property) bool {
			outranked := p.Name == userPoolsKey && slices.Contains(l.storm.yamlFiles, p.Source.File)
			if outranked && p.Value != nil {
				l.findings.Warnf(p.Source, "ignored-value", "Storm takes the user pools from %s, and none from here", preferred)
			}
			return outranked
		})
	}
	l.settlePages(whole)
	l.refuseFluxCycles()
}

// overlayTopologies is overlayNamed, but an entry without components amends its
// namesake: that is how a scenario gives a Flux topology a user, a time or a setting.
func (l *loader) overlayTopologies(base, later []scenario.Topology) []scenario.Topology {
	earlier := make(map[string]scenario.Topology, len(base))
	for _, t := range base {
		earlier[t.Name] = t
	}
	later = slices.Clone(later)
	for i := range later {
		t := &later[i]
		switch old, found := earlier[t.Name]; {
		case !found:
		case len(t.Components) > 0 && len(old.Components) > 0:
			l.findings.Warnf(t.Source, "duplicate-name", "this replaces the topology %s of %s; Nimbus would refuse a second of that name", quoted(t.Name), old.Source.File)
		default:
			if len(t.Components) == 0 {
				t.Components = old.Components
			}
			t.User, t.Submit, t.Config = cmp.Or(t.User, old.User), cmp.Or(t.Submit, old.Submit), slices.Concat(old.Config, t.Config)
			t.Count, t.Every = cmp.Or(t.Count, old.Count), cmp.Or(t.Every, old.Every)
		}
	}
	return overlayNamed(base, later, func(t scenario.Topology) string { return t.Name })
}
