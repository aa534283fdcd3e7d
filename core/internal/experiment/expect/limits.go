// Package expect checks a run against the expectations of its scenario.
package expect

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/experiment/metric"
	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/units"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Each bound is named by its key in a scenario.
const (
	atLeast     = "min"
	atMost      = "max"
	by          = "by"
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
	slack    float64
	deadline deadline
	patterns
}

func (l *Limit) needsBaseline() bool { return l.bound == maxIncrease || l.bound == maxDecrease }

// Read parses and checks the expectations before the run starts. It adds any errors to findings.
func Read(expectations []scenario.Expectation, start report.Start, findings *finding.List) (limits []Limit) {
	filesFailed := findings.Failed()
	for _, e := range expectations {
		m, err := findMetric(e)
		if err != nil {
			findings.Errorf(e.Source, "bad-expectation", "%v", err)
			continue
		}
		if cmp.Or(e.Min, e.Max, e.By, e.MaxIncrease, e.MaxDecrease) == "" {
			findings.Errorf(e.Source, "bad-expectation", "an expectation needs min, max, by, maxIncrease or maxDecrease")
		}
		slack, err := readSlack(e, m)
		if err != nil {
			findings.Errorf(e.Source, "bad-expectation", "slack of %s: %v", m.Name, err)
		}
		// A queue may be named by the ending of its path, and an app by the entry that it is a copy of.
		matching := patterns{newPattern(`(.*\.)?`, e.Queue, ""), newPattern("", e.User, ""), newPattern("", e.App, `(-\d+)?`)}
		for _, given := range [][2]string{
			{atLeast, e.Min}, {atMost, e.Max}, {by, e.By}, {maxIncrease, e.MaxIncrease}, {maxDecrease, e.MaxDecrease},
		} {
			l := Limit{Expectation: e, metric: m, bound: given[0], text: given[1], slack: slack, patterns: matching}
			if l.text == "" {
				continue
			}
			err := l.parse(start)
			// A fault in the files may be why the start is not known.
			if err != nil && (l.bound != by || !filesFailed) {
				findings.Errorf(e.Source, "bad-expectation", "%s of %s: %v", l.bound, m.Name, err)
			}
			limits = append(limits, l)
		}
	}
	return limits
}

func readSlack(e scenario.Expectation, m metric.Metric) (float64, error) {
	switch {
	case e.Slack == "":
		return 0, nil
	case e.MaxIncrease == "" && e.MaxDecrease == "":
		return 0, errors.New("it goes only with maxIncrease or maxDecrease")
	}
	return parseAmount(e.Slack, m, false)
}

func findMetric(e scenario.Expectation) (metric.Metric, error) {
	all := metric.All(cmp.Or(e.Resource, "memory"))
	var names []string
	for _, m := range all {
		names = append(names, m.Name)
	}
	i, narrowed := slices.Index(names, e.Metric), e.Queue != "" || e.User != ""
	nearest := finding.Nearest(e.Metric, names)
	switch {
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

func (l *Limit) parse(start report.Start) (err error) {
	switch {
	case l.bound != by:
		l.relative = l.needsBaseline() && strings.HasSuffix(l.text, "%")
		l.value, err = parseAmount(l.text, l.metric, l.relative)
	case l.Metric != "finish":
		err = errors.New("only the metric finish is a clock time; use max")
	default:
		l.deadline, err = parseDeadline(l.text, start)
	}
	return err
}

// parseAmount reads a value of the metric or, if it is relative, a percentage of one.
func parseAmount(text string, m metric.Metric, relative bool) (float64, error) {
	digits, isPercent := strings.CutSuffix(text, "%")
	switch {
	case isPercent && !relative && m.Unit != metric.Fraction:
		return 0, fmt.Errorf("%.80q is a percentage, which only maxIncrease, maxDecrease or a fraction can be", text)
	case m.Unit == metric.Time && !isPercent:
		ms, err := units.ParseDuration(text)
		return float64(ms), err
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	switch {
	case err != nil || value < 0 || math.IsNaN(value) || value > 1e15:
		return 0, fmt.Errorf("%.80q is not a number from 0 up", text)
	case isPercent:
		return value / 100, nil
	case value > 1 && m.Unit == metric.Fraction && m.Name != "useOfShare":
		return 0, fmt.Errorf("%s is more than 1; write a fraction, or a percentage such as %[1]s%%", text)
	}
	return value, nil
}
