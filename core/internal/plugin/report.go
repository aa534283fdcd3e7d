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
	// MaxFullness is the highest value of policy.Ask.Fullness.
	MaxFullness = 1000
	// EndlessTaskMs is the duration that policy.Ask.Remaining counts for a task with no end.
	EndlessTaskMs = 24 * 3600 * 1000
	// MaxIdleMs is how long a plugin still gets timed calls after the last change, so that a run can end.
	MaxIdleMs = 3600 * 1000
)

// Set is a run's plugins. Either may be nil.
type Set struct {
	// Placement calls place or pick.
	Placement, Share *Caller
}

// Work sums the Work of both plugins.
func (s *Set) Work() int { return s.Placement.Work() + s.Share.Work() }

// Report says what each plugin has done so far.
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

// Choice is a plugin's latest choice for an app. The zero Choice means that it has made none.
type Choice struct {
	Node string
	// Candidates counts the nodes, or the asks for the pick hook, from which it chose.
	Candidates int
	Score      float64
}

// Describe writes a choice for a report. It returns "" for the zero Choice.
func (c *Caller) Describe(choice Choice) string {
	if choice.Candidates == 0 {
		return ""
	}
	if c.Hook == Pick {
		return fmt.Sprintf("plugin %s picked it for %s, of %s, with a score of %.6g",
			c.Name, choice.Node, textfmt.Count(choice.Candidates, "ask"), choice.Score)
	}
	return fmt.Sprintf("plugin %s chose %s, of %s, with a score of %.6g",
		c.Name, choice.Node, textfmt.Count(choice.Candidates, "legal node"), choice.Score)
}

// DescribeLatest writes a choice for an explanation, or says that there has been none.
func (c *Caller) DescribeLatest(choice Choice, unit string) string {
	if choice.Candidates == 0 {
		return fmt.Sprintf("plugin %s has placed no %s of it yet", c.Name, unit)
	}
	return "for its latest " + unit + ", " + c.Describe(choice)
}

// DescribeShare writes a member's share and what it holds.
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

// Declined writes that the plugin refused some nodes. The pick hook always refuses one.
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
