package input

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// year1973 is in milliseconds since 1970. A smaller time is not a real cluster's date.
const year1973 = 1e11

// ParseDate reads a date whose order is plain. One without an offset is in the given zone.
func ParseDate(text string, zone *time.Location) (_ time.Time, ok bool) {
	text = strings.Join(strings.Fields(strings.Replace(strings.Replace(text, "UTC", "Z", 1), "T", " ", 1)), " ")
	clocks := []string{
		" 15:04:05", " 15:04:05Z07:00", " 15:04:05Z0700", " 15:04:05Z07", " 15:04:05 Z0700", " 15:04:05 Z07:00",
		" 15:04", " 15:04Z07:00", " 15:04 Z07:00", "", " Z07:00",
	}
	for _, day := range []string{"2006-1-2", "2006/1/2", "2.1.2006"} {
		for _, clock := range clocks {
			t, err := time.ParseInLocation(day+clock, text, zone)
			if err == nil && t.UnixMilli() >= 0 && t.UnixMilli() <= maxTraceMs {
				return t, true
			}
		}
	}
	return time.Time{}, false
}

func asDate(t time.Time) scenario.Date {
	return scenario.Date(t.Truncate(time.Millisecond).Format(time.RFC3339Nano))
}

func (d decoder) date(n *yamltree.Node, what string) scenario.Date {
	text, isText := d.text(n, what)
	t, ok := ParseDate(text, time.UTC)
	if ok {
		return asDate(t)
	}
	if isText {
		d.findings.Errorf(n.Source, "bad-value", "%s must be a date from 1970 on, such as 2026-03-10T00:00:00Z or 2026-03-10 02:00:00+01:00, not %s", what, quoted(text))
	}
	return ""
}

// settleStart counts the dated traces' times from time 0, so that they keep their distance.
// That is the scenario's start or, if it has none, their first submission.
func (l *loader) settleStart(whole *scenario.Scenario, traces []*trace) {
	dated := slices.DeleteFunc(slices.Clone(traces), func(t *trace) bool { return !t.dated || len(t.jobs) == 0 })
	start, isGiven := report.Start(whole.Start).At(0)
	_, offsetS := start.Zone()
	first := scenario.App{Submit: math.MaxInt64}
	zone := time.UTC
	for _, t := range dated {
		for i := range t.jobs {
			job := &t.jobs[i]
			if t.wallClock {
				job.Submit -= scenario.Duration(offsetS) * 1000
			}
			if job.Submit < first.Submit {
				first, zone = *job, time.FixedZone("", t.offsetS)
			}
		}
	}
	originMs := int64(first.Submit)
	switch isDate := len(dated) > 0 && originMs >= year1973; {
	case isDate && !isGiven:
		whole.Start = asDate(time.UnixMilli(originMs).In(zone))
	case isDate && originMs < start.UnixMilli():
		l.findings.Errorf(first.Source, "bad-value", "this job is submitted at %s, before the scenario's start, %s; make start earlier, or leave it out",
			report.Start(whole.Start).Date(originMs-start.UnixMilli()), report.Start(whole.Start).Date(0))
	case isDate:
		originMs = start.UnixMilli()
	}
	for _, t := range dated {
		for i := range t.jobs {
			t.jobs[i].Submit -= scenario.Duration(originMs)
		}
	}
	for _, t := range traces {
		if whole.Start == "" {
			whole.Start = t.start
		}
	}
}
