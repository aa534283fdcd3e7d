package workload

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Limits on reservations.
const (
	MaxReservations   = 100_000
	MaxReservedStages = 100
	// MaxSlots limits a stage's containers, how often its duration fits in the window, and how often a reservation recurs.
	MaxSlots = 100_000
	// maxDeadlineMs, ten years, keeps resource-time far from overflow.
	maxDeadlineMs = 10 * 365 * 24 * 3600 * 1000
)

// Reservation is one request to YARN's ReservationSystem.
type Reservation struct {
	Index int
	// ID is YARN's name for the reservation, and for its queue.
	Name, ID string
	User     int
	Queue    string
	SubmitMs int64
	Definition
	Source scenario.Source
}

// Definition is what a reservation asks for.
type Definition struct {
	ArrivalMs, DeadlineMs, PeriodMs int64
	Order                           string
	Stages                          []ReservedStage
}

// IsOrdered reports whether the stages come one after another.
func (d *Definition) IsOrdered() bool {
	return d.Order == scenario.Ordered || d.Order == scenario.OrderedNoGap
}

// ReservedStage is Count containers, placed Gang at a time. Number counts from 1.
type ReservedStage struct {
	Number                  int
	Count, Gang, DurationMs int64
	Size                    resource.Vector
}

// ClusterTimestamp is when the ResourceManager started, as its ids say.
const ClusterTimestamp = 1_700_000_000_000

func (b *Builder) addReservations() {
	written := b.scenario.Reservations
	if len(written) > MaxReservations {
		b.findings.Errorf(written[MaxReservations].Source, "limit",
			"there are more than %d reservations, which is the limit", MaxReservations)
		return
	}
	b.reservations = make(map[string]int, len(written))
	for i, r := range written {
		_, taken := b.reservations[r.Name]
		if taken {
			b.findings.Errorf(r.Source, "duplicate-name", "two reservations are named %q", r.Name)
		}
		b.reservations[r.Name] = i
		request := scenario.ReservationUpdate{
			Name:       r.Name,
			Arrival:    r.Arrival,
			Deadline:   r.Deadline,
			Order:      r.Order,
			Recurrence: r.Recurrence,
			Stages:     r.Stages,
		}
		b.Spec.Reservations = append(b.Spec.Reservations, &Reservation{
			Index:      i,
			Name:       r.Name,
			ID:         fmt.Sprintf("reservation_%d_%04d", int64(ClusterTimestamp), i+1),
			User:       b.user(cmp.Or(r.User, defaultUser)),
			Queue:      r.Queue,
			SubmitMs:   int64(r.Submit),
			Definition: *b.definition(&request, r.Source),
			Source:     r.Source,
		})
	}
}

func (b *Builder) definition(request *scenario.ReservationUpdate, at scenario.Source) *Definition {
	d := &Definition{
		ArrivalMs:  int64(request.Arrival),
		DeadlineMs: int64(request.Deadline),
		PeriodMs:   int64(request.Recurrence),
		Order:      cmp.Or(request.Order, scenario.AllStages),
	}
	orders := []string{scenario.AnyStage, scenario.AllStages, scenario.Ordered, scenario.OrderedNoGap}
	nearest := finding.Nearest(d.Order, orders)
	switch {
	case nearest != "" && nearest != d.Order:
		b.findings.Errorf(at, "bad-value",
			"reservation %q has the order %q; did you mean %q?", request.Name, d.Order, nearest)
	case !slices.Contains(orders, d.Order):
		b.findings.Errorf(at, "bad-value",
			"the order of reservation %q must be any, all, ordered or ordered-no-gap, not %q", request.Name, d.Order)
	case max(d.DeadlineMs, d.PeriodMs) > maxDeadlineMs:
		b.findings.Errorf(at, "limit",
			"the deadline or recurrence of reservation %q is over ten years, which is the limit; times count from the start of the run",
			request.Name)
	case d.DeadlineMs <= d.ArrivalMs:
		b.findings.Errorf(at, "bad-value",
			"the deadline of reservation %q is %v, and must be after its arrival at %v; both count from the start of the run",
			request.Name, request.Deadline, request.Arrival)
	case len(request.Stages) == 0 || len(request.Stages) > MaxReservedStages:
		b.findings.Errorf(at, "bad-value",
			"reservation %q has %d stages, and must have from 1 to %d", request.Name, len(request.Stages), MaxReservedStages)
	default:
		for i, written := range request.Stages {
			stage, err := b.reservedStage(&written, d.DeadlineMs-d.ArrivalMs)
			stage.Number = i + 1
			if err != nil {
				b.findings.Errorf(cmp.Or(written.Source, at), "bad-value",
					"stage %d of reservation %q: %v", i+1, request.Name, err)
			}
			d.Stages = append(d.Stages, stage)
		}
	}
	return d
}

func (b *Builder) reservedStage(written *scenario.ReservedStage, windowMs int64) (s ReservedStage, err error) {
	s = ReservedStage{Count: int64(copies(written.Count)), Gang: int64(copies(written.Gang)), DurationMs: int64(written.Duration)}
	s.Size, err = b.Spec.Types.Overlay(b.profiles["minimum"], written.Resources)
	switch {
	case err != nil:
	case s.Size[resource.Memory] <= 0:
		err = fmt.Errorf("its containers have %s, and need some memory", b.Spec.Types.Format(s.Size))
	case slices.Max(s.Size[:]) > math.MaxInt32:
		err = fmt.Errorf("its containers have %s, and the limit of each resource is %d", b.Spec.Types.Format(s.Size), math.MaxInt32)
	case s.Count < 1 || s.Count > MaxSlots:
		err = fmt.Errorf("it has %d containers, and must have from 1 to %d", s.Count, MaxSlots)
	case s.Gang < 1 || s.Count%s.Gang != 0:
		err = fmt.Errorf("its %d containers do not make whole gangs of %d", s.Count, s.Gang)
	case s.DurationMs <= 0 || s.DurationMs > maxDeadlineMs:
		err = fmt.Errorf("its duration is %v, and must be from 1ms to ten years", written.Duration)
	case windowMs/s.DurationMs > MaxSlots:
		err = fmt.Errorf("its duration of %v fits in the window more than %d times, which is the limit", written.Duration, MaxSlots)
	}
	return s, err
}

// useReservation gives an app the reservation that it names. The reservation's queue is then the app's default.
func (b *Builder) useReservation(app *scenario.App, spec *App) {
	if app.Reservation == "" {
		return
	}
	i, ok := b.find("reservation", b.reservations, app.Reservation, app.Source)
	if ok {
		spec.Reservation = b.Spec.Reservations[i]
		spec.Queue = cmp.Or(spec.Queue, spec.Reservation.Queue)
	}
}

// addSubmissions adds an event for each reservation, before the other events of the same millisecond.
func (b *Builder) addSubmissions() {
	var events []Event
	for i, r := range b.Spec.Reservations {
		events = append(events, Event{
			AtMs:       r.SubmitMs,
			Kind:       SubmitReservation,
			Target:     i,
			Definition: &r.Definition,
			Source:     r.Source,
		})
	}
	b.Spec.Events = append(events, b.Spec.Events...)
	slices.SortStableFunc(b.Spec.Events, func(x, y Event) int { return cmp.Compare(x.AtMs, y.AtMs) })
}
