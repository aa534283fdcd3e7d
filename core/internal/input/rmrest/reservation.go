package rmrest

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/decode"
	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/units"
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
		// Priority has no effect in YARN.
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

// Reservations reads requests to YARN's ReservationSystem.
type Reservations struct {
	// dated has the sources of the reservations whose times are still Unix times.
	dated []scenario.Source
}

// IsReservation recognises the body of a request for a reservation.
func IsReservation(file *format.File) bool {
	return file.YAML.Get("reservation-definition") != nil || file.YAML.Get("reservation-id") != nil
}

// Read leaves the reservation's times as Unix times, until Finish.
func (all *Reservations) Read(file *format.File) *scenario.Scenario {
	var body reservationBody
	decode.Into(file.YAML, &body, file.Findings)
	if file.Findings.Failed() {
		return nil
	}
	d := &body.Definition
	orders := []string{scenario.AnyStage, scenario.AllStages, scenario.Ordered, scenario.OrderedNoGap}
	interpreter := d.Requests.Interpreter
	periodMs, err := strconv.ParseInt(cmp.Or(d.Recurrence, "0"), 10, 64)
	switch {
	case interpreter < 0 || interpreter >= len(orders):
		file.Findings.Errorf(d.Requests.Source, "bad-value",
			"reservation-request-interpreter must be 0 (any), 1 (all), 2 (ordered) or 3 (ordered with no gap), not %d",
			interpreter)
		return nil
	case err != nil || periodMs < 0:
		file.Findings.Errorf(d.Source, "bad-value",
			"recurrence-expression must be a period in milliseconds, or 0 for none, not %s", format.Quote(d.Recurrence))
		return nil
	case d.Arrival < 0 || d.Deadline <= d.Arrival:
		file.Findings.Errorf(d.Source, "bad-value",
			"arrival and deadline are Unix times in milliseconds, and the deadline, %d, must be after the arrival, %d",
			d.Deadline, d.Arrival)
		return nil
	}
	r := scenario.Reservation{
		Name: cmp.Or(d.Name, body.ID, file.Name), Queue: body.Queue, Order: orders[interpreter], Source: d.Source,
		Arrival: scenario.Duration(d.Arrival), Deadline: scenario.Duration(d.Deadline), Recurrence: scenario.Duration(periodMs),
	}
	for _, each := range d.Requests.Stages {
		r.Stages = append(r.Stages, scenario.ReservedStage{
			Count: &each.Count, Gang: &each.Gang, Duration: scenario.Duration(each.DurationMs), Source: each.Source,
			Resources: scenario.Resources{"memory": {Value: each.Capability.Memory}, "vcores": {Value: each.Capability.VCores}},
		})
	}
	all.dated = append(all.dated, r.Source)
	return &scenario.Scenario{Reservations: []scenario.Reservation{r}}
}

// Finish counts the reservations' times from the start that a scenario gives. If none gives one,
// they count from midnight UTC before the first arrival, so that they keep their times of day.
func (all *Reservations) Finish(sc *scenario.Scenario, given scenario.Date, findings *finding.List) {
	const day = 24 * 3600 * 1000
	var dated []*scenario.Reservation
	origin := scenario.Forever
	for i := range sc.Reservations {
		r := &sc.Reservations[i]
		if slices.Contains(all.dated, r.Source) {
			dated = append(dated, r)
			origin = min(origin, r.Arrival/day*day)
		}
	}
	start, isGiven := report.Start(given).At(0)
	if isGiven && origin >= units.EarliestDateMs {
		origin = scenario.Duration(start.UnixMilli())
	} else if len(dated) > 0 && origin >= units.EarliestDateMs && origin <= units.MaxTimeMs {
		sc.Start = cmp.Or(sc.Start, units.Date(time.UnixMilli(int64(origin)).UTC()))
	}
	for _, r := range dated {
		if r.Arrival < origin {
			findings.Errorf(r.Source, "bad-value",
				"this reservation arrives before the scenario's start, %s", report.Start(given).Date(0))
		}
		r.Arrival, r.Deadline = r.Arrival-origin, r.Deadline-origin
	}
}
