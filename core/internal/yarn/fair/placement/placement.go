// Package placement chooses an app's queue by the FairScheduler's placement rules, which the package config reads.
// In Hadoop, PlacementManager.placeApplication runs them, and each is a subclass of FSPlacementRule.
package placement

import (
	"strings"

	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// Queue is what a rule needs to know of a queue. It is zero for one that does not exist.
type Queue struct{ IsLeaf, IsDeclared bool }

// request is an app that is being placed.
type request struct {
	asked  string
	user   *workload.User
	lookUp func(path string) Queue
}

// Place returns the path from the first rule that gives one. Asked is the queue that the app asked for.
func Place(rules []config.Rule, asked string, user *workload.User, lookUp func(path string) Queue) (string, *sim.Refusal) {
	r := request{asked, user, lookUp}
	for i := range rules {
		path, refusal := r.apply(&rules[i])
		if path != "" || refusal != nil {
			return path, refusal
		}
	}
	return "", sim.Refuse(report.PlacementRule, "no placement rule finds a queue for %s, who asked for %q", user.Name, asked)
}

// apply returns the path that one rule gives. If that is empty and there is no refusal, the next rule is tried.
func (r *request) apply(rule *config.Rule) (string, *sim.Refusal) {
	names, refusal := r.candidates(rule)
	if refusal != nil {
		return "", refusal
	}
	prefix := ""
	if rule.Parent != nil {
		parent, refusal := r.apply(rule.Parent)
		if parent == "" || r.lookUp(parent).IsLeaf {
			return "", refusal
		}
		prefix = parent + "."
	}
	mayCreate := rule.Create && rule.Kind != config.SecondaryGroup
	for _, name := range names {
		path := config.Rooted(prefix + name)
		if mayCreate || r.lookUp(path).IsDeclared {
			return path, nil
		}
	}
	return "", nil
}

// candidates lists the queue names that a rule tries, in order.
func (r *request) candidates(rule *config.Rule) (names []string, _ *sim.Refusal) {
	switch rule.Kind {
	case config.Specified: // SpecifiedPlacementRule
		if !config.IsWellFormed(r.asked) {
			return nil, sim.Refuse(report.PlacementRule, "the queue name %q starts or ends with a dot or a space", r.asked)
		}
		if r.asked != config.DefaultQueue {
			names = []string{r.asked}
		}
	case config.Default: // DefaultPlacementRule
		names = []string{rule.Queue}
	case config.User: // UserPlacementRule
		names = []string{cleanName(r.user.Name)}
	case config.PrimaryGroup, config.SecondaryGroup: // PrimaryGroupPlacementRule, SecondaryGroupExistingPlacementRule
		groups := r.user.Groups
		if len(groups) == 0 {
			return nil, sim.Refuse(report.PlacementRule, "the %s rule fails, as %s is in no group", rule.Kind, r.user.Name)
		}
		// Despite its name, the rule for secondary groups starts with the primary one.
		if rule.Kind == config.PrimaryGroup {
			groups = groups[:1]
		}
		for _, group := range groups {
			names = append(names, cleanName(group))
		}
	case config.Reject: // RejectPlacementRule is always the last, so it only has to find no queue.
	}
	return names, nil
}

// cleanName makes a user's or a group's name fit for a queue (FairQueuePlacementUtils.cleanName).
func cleanName(name string) string { return strings.ReplaceAll(strings.TrimSpace(name), ".", "_dot_") }
