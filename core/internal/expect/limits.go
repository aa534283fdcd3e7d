// Package expect holds a run to the limits that its scenario sets.
package expect

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/formats"
	"github.com/fairground-sim/fairground/core/internal/metric"
	"github.com/fairground-sim/fairground/core/scenario"
)

// The bounds, by their keys in a scenario.
const (
	atLeast     = "min"
	atMost      = "max"
	maxIncrease = "maxIncrease"
	maxDecrease = "maxDecrease"
)

// Limit is one bound of one expectation.
type Limit struct {
	scenario.Expectation
	metric      metric.Metric
	bound, text string
	value       float64
	// relative makes value a fraction of the baseline's figure.
	relative bool
}

func (l *Limit) needsBaseline() bool { return l.bound == maxIncrease || l.bound == maxDecrease }

// Read checks expectations before a run is spent on them. Faults go to findings.
func Read(expectations []scenario.Expectation, findings *finding.List) (limits []Limit) {
	for _, e := range expectations {
		m, err := findMetric(e)
		if err != nil {
			findings.Errorf(e.Source, "bad-expectation", "%v", err)
			continue
		}
		if cmp.Or(e.Min, e.Max, e.MaxIncrease, e.MaxDecrease) == "" {
			findings.Errorf(e.Source, "bad-expectation", "an expectation needs min, max, maxIncrease or maxDecrease")
		}
		for _, given := range [][2]string{{atLeast, e.Min}, {atMost, e.Max}, {maxIncrease, e.MaxIncrease}, {maxDecrease, e.MaxDecrease}} {
			l := Limit{Expectation: e, metric: m, bound: given[0], text: given[1]}
			if l.text == "" {
				continue
			}
			if err := l.parse(); err != nil {
				findings.Errorf(e.Source, "bad-expectation", "%s of %s: %v", l.bound, m.Name, err)
			}
			limits = append(limits, l)
		}
	}
	return limits
}

func findMetric(e scenario.Expectation) (metric.Metric, error) {
	all := metric.All(cmp.Or(e.Resource, "memory"))
	var names []string
	for _, m := range all {
		names = append(names, m.Name)
	}
	i, narrowed := slices.Index(names, e.Metric), e.Queue != "" || e.User != ""
	switch nearest := finding.Nearest(e.Metric, names); {
	case i < 0 && nearest != "":
		return metric.Metric{}, fmt.Errorf("there is no metric %.80q; did you mean %q?", e.Metric, nearest)
	case i < 0:
		return metric.Metric{}, fmt.Errorf("there is no metric %.80q; the metrics are %s", e.Metric, strings.Join(names, ", "))
	case e.Resource != "" && e.Metric != metric.UtilizationName:
		return metric.Metric{}, fmt.Errorf("only utilization takes a resource, and this metric is %s", e.Metric)
	case e.Metric == "fairness" && (narrowed || e.App != ""):
		return metric.Metric{}, fmt.Errorf("%s is the whole cluster's; for a queue or a user there is useOfShare", e.Metric)
	case e.Metric == "nodeHours" && (narrowed || e.App != ""):
		return metric.Metric{}, fmt.Errorf("%s is the whole cluster's", e.Metric)
	case e.Metric == "useOfShare" && !narrowed, all[i].Unit == metric.Fraction && (e.App != "" || e.Queue != "" && e.User != ""):
		return metric.Metric{}, fmt.Errorf("%s is measured for one queue or for one user", e.Metric)
	}
	return all[i], nil
}

func (l *Limit) parse() (err error) {
	digits, isPercent := strings.CutSuffix(l.text, "%")
	l.relative = isPercent && l.needsBaseline()
	switch unit := l.metric.Unit; {
	case isPercent && !l.relative && unit != metric.Fraction:
		return fmt.Errorf("%.80q is a percentage, which only a change from a baseline or a fraction can be", l.text)
	case unit == metric.Time && !isPercent:
		ms, err := formats.ParseDuration(l.text)
		l.value = float64(ms)
		return err
	}
	if l.value, err = strconv.ParseFloat(strings.TrimSpace(digits), 64); err != nil || l.value < 0 || math.IsNaN(l.value) || l.value > 1e15 {
		return fmt.Errorf("%.80q is not a number from 0 up", l.text)
	}
	if isPercent {
		l.value /= 100
	} else if l.value > 1 && l.metric.Unit == metric.Fraction && l.Metric != "useOfShare" {
		return fmt.Errorf("%s is more than 1; write a fraction, or a percentage such as %[1]s%%", l.text)
	}
	return nil
}
