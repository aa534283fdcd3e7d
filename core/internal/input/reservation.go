package input

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// reservationBody is what is posted to /ws/v1/cluster/reservation/submit.
type reservationBody struct {
	Queue      string `json:"queue"`
	ID         string `json:"reservation-id,omitempty"`
	Definition struct {
		Arrival  int64  `json:"arrival,omitempty"`
		Deadline int64  `json:"deadline"`
		Name     string `json:"reservation-name,omitempty"`
		// Priority decides nothing in YARN.
		Priority   int    `json:"priority,omitempty"`
		Recurrence string `json:"recurrence-expression,omitempty"`
		Requests   struct {
			Interpreter int                  `json:"reservation-request-interpreter,omitempty"`
			Stages      []reservationRequest `json:"reservation-request"`
			Source      scenario.Source      `json:"-"`
		} `json:"reservation-requests"`
		Source scenario.Source `json:"-"`
	} `json:"reservation-definition"`
}

type reservationRequest struct {
	Capability struct {
		Memory int64 `json:"memory"`
		VCores int64 `json:"vCores"`
	} `json:"capability"`
	Count      int             `json:"num-containers"`
	Gang       int             `json:"min-concurrency"`
	DurationMs int64           `json:"duration"`
	Source     scenario.Source `json:"-"`
}

func isReservation(root *yamltree.Node) bool {
	return root.Get("reservation-definition") != nil || root.Get("reservation-id") != nil
}

func (l *loader) parseReservation(root *yamltree.Node) *scenario.Scenario {
	var body reservationBody
	if decode(root, &body, l.findings); l.findings.Failed() {
		return nil
	}
	d := &body.Definition
	orders := []string{scenario.AnyStage, scenario.AllStages, scenario.Ordered, scenario.OrderedNoGap}
	periodMs, err := strconv.ParseInt(cmp.Or(d.Recurrence, "0"), 10, 64)
	switch interpreter := d.Requests.Interpreter; {
	case interpreter < 0 || interpreter >= len(orders):
		l.findings.Errorf(d.Requests.Source, "bad-value", "reservation-request-interpreter must be 0 (any), 1 (all), 2 (ordered) or 3 (ordered with no gap), not %d", interpreter)
	case err != nil || periodMs < 0:
		l.findings.Errorf(d.Source, "bad-value", "recurrence-expression must be a period in milliseconds, or 0 for none, not %s", quoted(d.Recurrence))
	case d.Arrival < 0 || d.Deadline <= d.Arrival:
		l.findings.Errorf(d.Source, "bad-value", "arrival and deadline are Unix times in milliseconds, and the deadline, %d, must be after the arrival, %d", d.Deadline, d.Arrival)
	default:
		r := scenario.Reservation{
			Name: cmp.Or(d.Name, body.ID, root.Source.File), Queue: body.Queue, Order: orders[interpreter], Source: d.Source,
			Arrival: scenario.Duration(d.Arrival), Deadline: scenario.Duration(d.Deadline), Recurrence: scenario.Duration(periodMs),
		}
		for _, each := range d.Requests.Stages {
			r.Stages = append(r.Stages, scenario.ReservedStage{
				Count: &each.Count, Gang: &each.Gang, Duration: scenario.Duration(each.DurationMs), Source: each.Source,
				Resources: scenario.Resources{"memory": {Value: each.Capability.Memory}, "vcores": {Value: each.Capability.VCores}},
			})
		}
		l.dated = append(l.dated, r.Source)
		return &scenario.Scenario{Reservations: []scenario.Reservation{r}}
	}
	return nil
}

// settleDates counts the arrivals that are dates from the start that a scenario gives. If none
// does, they count from the midnight, UTC, before the first, so that times of day are kept.
func (l *loader) settleDates(sc *scenario.Scenario, given scenario.Date) {
	const day = 24 * 3600 * 1000
	var dated []*scenario.Reservation
	origin := scenario.Forever
	for i := range sc.Reservations {
		if r := &sc.Reservations[i]; slices.Contains(l.dated, r.Source) {
			dated, origin = append(dated, r), min(origin, r.Arrival/day*day)
		}
	}
	start, isGiven := report.Start(given).At(0)
	if isGiven && origin >= year1973 {
		origin = scenario.Duration(start.UnixMilli())
	} else if len(dated) > 0 && origin >= year1973 && origin <= maxTraceMs {
		sc.Start = cmp.Or(sc.Start, asDate(time.UnixMilli(int64(origin)).UTC()))
	}
	for _, r := range dated {
		if r.Arrival < origin {
			l.findings.Errorf(r.Source, "bad-value", "this reservation arrives before the scenario's start, %s", report.Start(given).Date(0))
		}
		r.Arrival, r.Deadline = r.Arrival-origin, r.Deadline-origin
	}
}
