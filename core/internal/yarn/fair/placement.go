package fair

import (
	"strings"

	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// place returns the path that the first willing rule names.
func (s *Scheduler) place(asked string, user *workload.User) (string, *sim.Refusal) {
	for i := range s.rules {
		if path, refusal := s.follow(&s.rules[i], asked, user); path != "" || refusal != nil {
			return path, refusal
		}
	}
	return "", sim.Refuse(report.PlacementRule, "no placement rule finds a queue for %s, who asked for %q", user.Name, asked)
}

// follow returns the path that one rule names, or nothing if it passes.
func (s *Scheduler) follow(rule *config.Rule, asked string, user *workload.User) (string, *sim.Refusal) {
	var names []string
	switch rule.Kind {
	case config.Specified:
		if !config.IsWellFormed(asked) {
			return "", sim.Refuse(report.PlacementRule, "the queue name %q starts or ends with a dot or a space", asked)
		} else if asked != config.DefaultQueue {
			names = []string{asked}
		}
	case config.Default:
		names = []string{rule.Queue}
	case config.User:
		names = []string{queueName(user.Name)}
	case config.PrimaryGroup, config.SecondaryGroup:
		if len(user.Groups) == 0 {
			return "", sim.Refuse(report.PlacementRule, "the %s rule fails, as %s is in no group", rule.Kind, user.Name)
		}
		// Despite its name, the rule for secondary groups starts with the primary one.
		for _, group := range user.Groups {
			if names = append(names, queueName(group)); rule.Kind == config.PrimaryGroup {
				break
			}
		}
	case config.Reject:
	}

	under := ""
	if rule.Parent != nil {
		parent, refusal := s.follow(rule.Parent, asked, user)
		if q := s.queues[parent]; parent == "" || q != nil && q.isLeaf {
			return "", refusal
		}
		under = parent + "."
	}
	for _, name := range names {
		path := config.Rooted(under + name)
		if q := s.queues[path]; q != nil && !q.dynamic || rule.Create && rule.Kind != config.SecondaryGroup {
			return path, nil
		}
	}
	return "", nil
}

// queueName makes a user's or a group's name fit for a queue.
func queueName(name string) string { return strings.ReplaceAll(strings.TrimSpace(name), ".", "_dot_") }
