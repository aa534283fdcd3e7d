// Package export writes answers for other programs: tables as CSV, findings as SARIF and expectations as JUnit.
package export

import (
	"context"
	"encoding/csv"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/display"
)

// Table names a table to write as CSV. It is the value of --csv, and is empty if none was asked for.
type Table string

const (
	Apps   Table = "apps"
	Queues Table = "queues"
)

func (t *Table) Set(name string) error {
	if Table(name) != Apps && Table(name) != Queues {
		return errors.New("use apps or queues")
	}
	*t = Table(name)
	return nil
}

func (t *Table) String() string { return string(*t) }
func (t *Table) Type() string   { return "apps|queues" }

// CSV returns a table of the run that gave r, which must still be loaded.
func CSV(ctx context.Context, on core.Carrier, r *report.Report, table Table) (_ string, err error) {
	rows := apps(r)
	if table == Queues {
		rows, err = queues(ctx, on, r)
		if err != nil {
			return "", err
		}
	}
	var out strings.Builder
	err = csv.NewWriter(&out).WriteAll(rows)
	return out.String(), err
}

// safeText keeps a name from being run as a formula by a spreadsheet, or obeyed by a terminal.
func safeText(name string) string {
	name = display.Text(name)
	if strings.IndexAny(strings.TrimSpace(name), "=+-@") == 0 {
		return "'" + name
	}
	return name
}

func integer[N int | int64](n N) string { return strconv.FormatInt(int64(n), 10) }

func optionalTime(timeMs *int64) string {
	if timeMs == nil {
		return ""
	}
	return integer(*timeMs)
}

// appendDates adds a cell for each time, if the start is known. A spreadsheet cannot read an offset from UTC, so the
// cells have none, and are in the start's time zone.
func appendDates(row []string, start report.Start, timesMs ...*int64) []string {
	if start == "" {
		return row
	}
	for _, timeMs := range timesMs {
		cell := ""
		if timeMs != nil {
			at, _ := start.At(*timeMs)
			cell = at.Format(time.DateTime)
		}
		row = append(row, cell)
	}
	return row
}

func apps(r *report.Report) [][]string {
	header := []string{
		"name", "user", "queue", "state", "submitMs", "startMs", "finishMs", "waitMs",
		"pending", "preempted", "reason", "message", "turnaroundMs",
	}
	if r.Start != "" {
		header = append(header, "submitTime", "startTime", "finishTime")
	}
	rows := [][]string{header}
	all := slices.Clone(r.Apps)
	for _, t := range r.Topologies {
		all = append(all, report.App{
			Name: t.Name, User: t.User, State: t.State, SubmitMs: t.SubmitMs, StartMs: t.StartMs, FinishMs: t.FinishMs,
			WaitMs: t.WaitMs, TurnaroundMs: t.TurnaroundMs, Pending: int64(t.Pending), Preempted: int64(t.Evictions), Reason: t.Reason,
		})
	}
	for _, a := range all {
		var reason report.Reason
		if a.Reason != nil {
			reason = *a.Reason
		}
		// A number for an app that did not finish would lower a spreadsheet's mean.
		turnaround := ""
		if a.State.Completes(a.Reason) {
			turnaround = integer(a.TurnaroundMs)
		}
		row := []string{
			safeText(a.Name), safeText(a.User), safeText(a.Queue), string(a.State), integer(a.SubmitMs), optionalTime(a.StartMs), optionalTime(a.FinishMs),
			integer(a.WaitMs), integer(a.Pending), integer(a.Preempted), string(reason.Code), safeText(reason.Message), turnaround,
		}
		rows = append(rows, appendDates(row, r.Start, &a.SubmitMs, a.StartMs, a.FinishMs))
	}
	return rows
}

// buckets is the most rows for one queue, label and resource.
const buckets = 1000

func queues(ctx context.Context, on core.Carrier, r *report.Report) ([][]string, error) {
	rows := [][]string{{"timeMs", "queue", "label", "resource", "used", "peak", "pending", "guaranteed", "max"}}
	if r.Start != "" {
		rows[0] = append(rows[0], "time")
	}
	labels := []string{""}
	if len(r.Queues) > 0 {
		labels = append(labels, slices.Sorted(maps.Keys(r.Queues[0].Partitions))...)
	}
	for _, label := range labels {
		for _, resource := range slices.Sorted(maps.Keys(r.Summary.Utilization)) {
			response, err := core.Send(ctx, on, core.Request{
				Series: &core.SeriesRequest{Buckets: buckets, Resource: resource, Label: label},
			})
			if err != nil {
				return nil, err
			}
			rows = appendSeries(rows, response.Series, r.Start)
		}
	}
	return rows, nil
}

func appendSeries(rows [][]string, s *report.Series, start report.Start) [][]string {
	mean := func(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
	for _, q := range s.Queues {
		for i := range q.Used {
			timeMs := s.StartMs + int64(i)*s.StepMs
			row := []string{
				integer(timeMs), safeText(q.Path), safeText(s.Label), safeText(s.Resource),
				mean(q.Used[i]), integer(q.Peak[i]), mean(q.Pending[i]), integer(q.Guaranteed[i]), integer(q.Max[i]),
			}
			rows = append(rows, appendDates(row, start, &timeMs))
		}
	}
	return rows
}
