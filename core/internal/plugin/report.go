package plugin

import (
	"fmt"
	"math"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/report"
)

const (
	// MaxFullness bounds policy.Ask.Fullness, and EndlessTaskMs is what a task with no end counts for in its Remaining.
	MaxFullness   = 1000
	EndlessTaskMs = 24 * 3600 * 1000
	// MaxIdleMs is how long after the last change a plugin is still called for the passing of time alone.
	MaxIdleMs = 3600 * 1000
)

// Set is a run's plugins. Either may be nil.
type Set struct {
	// Placement calls place or pick.
	Placement, Share *Caller
}

// Work is that of both.
func (s *Set) Work() int { return s.Placement.Work() + s.Share.Work() }

// Report says what each has done so far.
func (s *Set) Report() []report.Plugin {
	plugins := []report.Plugin{}
	for _, c := range []*Caller{s.Placement, s.Share} {
		if c != nil {
			j := c.journal
			plugins = append(plugins, report.Plugin{
				Hook: c.Hook, Name: c.Name, SHA256: j.sha256, Params: j.params,
				Calls: c.calls, Fuel: c.fuel, Lines: c.lines, Log: j.firstLines[:min(c.lines, firstLines)],
			})
		}
	}
	return plugins
}

// Choice is a plugin's latest decision in an app's favour. The zero Choice is none.
type Choice struct {
	Node string
	// Candidates counts the nodes, or under pick the asks, that it chose from.
	Candidates int
	Score      float64
}

// Describe puts a choice into words.
func (c *Caller) Describe(choice Choice) string {
	if choice.Candidates == 0 {
		return ""
	}
	if c.Hook == Pick {
		return fmt.Sprintf("plugin %s picked it for %s, of %s, with a score of %.6g", c.Name, choice.Node, textfmt.Count(choice.Candidates, "ask"), choice.Score)
	}
	return fmt.Sprintf("plugin %s chose %s, of %s, with a score of %.6g", c.Name, choice.Node, textfmt.Count(choice.Candidates, "legal node"), choice.Score)
}

// DescribeLatest is Describe for an explanation, which also tells of a plugin that has made no choice.
func (c *Caller) DescribeLatest(choice Choice, unit string) string {
	if choice.Candidates == 0 {
		return fmt.Sprintf("plugin %s has placed no %s of it yet", c.Name, unit)
	}
	return "for its latest " + unit + ", " + c.Describe(choice)
}

// DescribeShare sets a member's share beside what it holds.
func (c *Caller) DescribeShare(member string, cluster *policy.Cluster, share, held policy.Resources) string {
	if share == nil {
		return fmt.Sprintf("plugin %s has given %s no share yet", c.Name, member)
	}
	list := func(amounts policy.Resources) string {
		parts := make([]string, cluster.Counted)
		for i := range parts {
			parts[i] = textfmt.Number(math.Round(amounts[i])) + " " + cluster.Resources[i]
		}
		parts[policy.Memory] = textfmt.Number(math.Round(amounts[policy.Memory])) + " MiB"
		return strings.Join(parts, ", ")
	}
	return fmt.Sprintf("plugin %s gives %s a share of %s; it holds %s", c.Name, member, list(share), list(held))
}

// Declined puts a refusal of that many nodes, or under pick of one, into words.
func (c *Caller) Declined(nodes int, reason string) string {
	message := fmt.Sprintf("plugin %s declined %s", c.Name, textfmt.Count(nodes, "legal node"))
	if c.Hook == Pick {
		message = fmt.Sprintf("plugin %s left a node idle on which it fits", c.Name)
	}
	if reason != "" {
		message += ": " + reason
	}
	return message
}
