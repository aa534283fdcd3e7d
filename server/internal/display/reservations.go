package display

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/report"
)

// reservationsShown bounds the table. Reservations that were refused or withdrawn are listed first.
const reservationsShown = 50

func reservations(all []report.Reservation, start report.Start) string {
	span := func(fromMs, toMs int64) string {
		return cmp.Or(start.Date(fromMs), Duration(fromMs)) + " to " + cmp.Or(start.Date(toMs), Duration(toMs))
	}
	heading, rows := "Reservations: "+Count(len(all)), all
	if len(all) > reservationsShown {
		hasReason := func(r report.Reservation) bool { return r.Reason != nil }
		kept := slices.DeleteFunc(slices.Clone(all), hasReason)
		rows = append(slices.DeleteFunc(slices.Clone(all), func(r report.Reservation) bool { return !hasReason(r) }),
			kept...)[:reservationsShown]
		heading += fmt.Sprintf(", of which %s stand; --json lists them all", Count(len(kept)))
	}
	return section(heading, rows,
		textColumn("name", func(r report.Reservation) string { return r.Name }),
		textColumn("user", func(r report.Reservation) string { return r.User }),
		textColumn("queue", func(r report.Reservation) string { return r.Queue }),
		textColumn("state", func(r report.Reservation) string { return string(r.State) }),
		textColumn("window", func(r report.Reservation) string { return span(r.ArrivalMs, r.DeadlineMs) }),
		textColumn("every", recurrence).omitIfEmpty(),
		textColumn("given", func(r report.Reservation) string { return given(r, span) }),
		numberColumn("peak memory", peakMemory),
		textColumn("why", func(r report.Reservation) string {
			if r.Reason == nil {
				return ""
			}
			return r.Reason.Message
		}).omitIfEmpty(),
	)
}

func recurrence(r report.Reservation) string {
	if r.RecurrenceMs == 0 {
		return none
	}
	return Duration(r.RecurrenceMs)
}

func given(r report.Reservation, span func(fromMs, toMs int64) string) string {
	if len(r.Allocations) == 0 {
		return none
	}
	return span(r.Allocations[0].StartMs, r.Allocations[len(r.Allocations)-1].EndMs)
}

func peakMemory(r report.Reservation) string {
	if len(r.Allocations) == 0 {
		return none
	}
	var peak int64
	for _, each := range r.Allocations {
		peak = max(peak, each.Resources["memory"])
	}
	return amount("memory", peak)
}
