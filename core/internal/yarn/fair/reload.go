package fair

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Refresh implements sim.Scheduler. It reloads the allocation file. Of the
// properties, it takes up only the maximum allocation.
func (s *Scheduler) Refresh(change *scenario.Refresh) error {
	s.refreshProperties(change.Config)

	var findings finding.List
	text := cmp.Or(change.Allocations, s.text)
	file, rules := config.Read(text, s.settings.Types, s.options.impliedRules, &findings)
	if rules != nil {
		s.rules = rules
	}
	for _, f := range findings.All() {
		if f.Severity == report.Error {
			return errors.New(strings.Replace(f.String(), string(report.Error)+": ", "", 1))
		} else if file != nil {
			s.sim.Findings.Warnf(scenario.Source{File: f.File, Line: f.Line}, f.Code, "%s", f.Message)
		}
	}
	s.text = text
	if err := s.adopt(file); err != nil {
		return &sim.HalfApplied{Cause: err, Queue: "the tree of queues"}
	}
	return nil
}

func (s *Scheduler) refreshProperties(change scenario.Config) {
	if len(change) == 0 {
		return
	}
	var findings finding.List
	before := props.New(s.config, &finding.List{})
	s.config = slices.Concat(s.config, change)
	after := props.New(s.config, &findings)
	var custom []string
	for _, t := range s.settings.Types[2:] {
		custom = append(custom, t.Name)
	}
	if settings := yarn.ReadSettings(after, custom); !findings.Failed() && slices.Equal(settings.Types, s.settings.Types) {
		s.settings.MaxAllocation = settings.MaxAllocation
	}
	for _, p := range change {
		if strings.HasPrefix(p.Name, "yarn.") && !strings.Contains(p.Name, "maximum-allocation") && before.String(p.Name, "") != after.String(p.Name, "") {
			s.sim.Findings.Warnf(p.Source, "needs-restart", "a refresh does not change %s; the FairScheduler reads it only when it starts", p.Name)
		}
	}
}

// adopt reshapes the tree after a file. Like YARN, it does what it can and carries on.
func (s *Scheduler) adopt(file *config.File) error {
	old := s.file
	s.file = file
	s.acls[config.Root] = declaration{file.Queue(config.Root)}
	for _, path := range file.Paths {
		s.acls[path] = declaration{file.Queue(path)}
	}
	s.adoptPolicies(s.root)
	for _, name := range hashOrder(file.Leaves) {
		s.declare(name, true)
	}
	for _, name := range hashOrder(file.Parents) {
		s.declare(name, false)
	}
	s.root.walk(s.configure)
	s.divideSteady(s.root)
	err := s.retire(old)
	if err == nil {
		// The steady shares are not divided again, and so miss these caps.
		s.root.walk(s.capAsChild)
		s.unparkAll()
	}
	// The report lists the queues as the file does.
	for _, name := range file.Paths {
		s.openBooks(s.find(name))
	}
	s.reassess()
	return err
}

// hashOrder is the order in which YARN makes the declared queues.
func hashOrder(names []string) []string {
	names = slices.Clone(names)
	java.SortByHash(names, len(names), java.StringHash)
	return names
}

// adoptPolicies sets policies from the leaves up, and stops for good at the first
// that a parent does not allow.
func (s *Scheduler) adoptPolicies(q *queue) bool {
	policy := s.file.Queue(q.path).Policy
	for _, child := range q.children {
		if conf := s.file.Queue(child.path); !policy.Allows(conf.Policy) {
			s.sim.Findings.Warnf(cmp.Or(conf.Source, s.file.Queue(q.path).Source), "policy-kept",
				"%s cannot be %v under the %v of %s, so the reload leaves their policies, and perhaps others, as they were", child.path, conf.Policy, policy, q.path)
			return false
		}
		if !s.adoptPolicies(child) {
			return false
		}
	}
	q.policy = policy
	return true
}

func (s *Scheduler) declare(name string, isLeaf bool) {
	path, source := config.Rooted(name), s.file.Queue(name).Source
	if obstacle := s.obstacle(path, isLeaf); obstacle != nil {
		if !obstacle.isEmpty() {
			s.sim.Findings.Warnf(source, "queue-delayed", "%s is not made until the apps in %s have ended", path, obstacle.path)
			s.blocked = append(s.blocked, blockedQueue{name, isLeaf})
			return
		}
		s.removeQueue(obstacle)
	}
	if q, err := s.ensure(path, isLeaf); err != nil {
		s.sim.Findings.Warnf(source, "queue-not-made", "Hadoop does not make %s: %v", path, err)
	} else {
		q.dynamic = false
	}
}

// retire turns the queues that are no longer declared into dynamic ones. At one
// that does not exist, YARN fails and leaves the rest of the reload undone.
func (s *Scheduler) retire(old *config.File) error {
	names := slices.Concat(hashOrder(old.Leaves), hashOrder(old.Parents))
	for _, name := range hashOrder(names) {
		if s.file.Queue(name).Declared {
			continue
		}
		q := s.queues[name]
		if q == nil {
			return fmt.Errorf("the file drops %s, which no longer exists, and Hadoop fails on that before it applies maxChildResources or starts waiting apps", name)
		}
		q.dynamic = true
	}
	return nil
}
