// Package export writes a run's tables as CSV.
package export

import (
	"context"
	"encoding/csv"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/display"
)

// Table is the value of the option that picks one. The empty Table is none.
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
		if rows, err = queues(ctx, on, r); err != nil {
			return "", err
		}
	}
	var out strings.Builder
	err = csv.NewWriter(&out).WriteAll(rows)
	return out.String(), err
}

// text keeps a name from being run as a formula by a spreadsheet, or obeyed by a terminal.
func text(name string) string {
	if name = display.Text(name); strings.IndexAny(strings.TrimSpace(name), "=+-@") == 0 {
		return "'" + name
	}
	return name
}

func whole[N int | int64](n N) string { return strconv.FormatInt(int64(n), 10) }

func ifCome(timeMs *int64) string {
	if timeMs == nil {
		return ""
	}
	return whole(*timeMs)
}

func apps(r *report.Report) [][]string {
	rows := [][]string{{"name", "user", "queue", "state", "submitMs", "startMs", "finishMs", "waitMs", "pending", "preempted", "reason", "message"}}
	all := slices.Clone(r.Apps)
	for _, t := range r.Topologies {
		all = append(all, report.App{
			Name: t.Name, User: t.User, State: t.State, SubmitMs: t.SubmitMs, StartMs: t.StartMs, FinishMs: t.FinishMs,
			WaitMs: t.WaitMs, Pending: int64(t.Pending), Preempted: int64(t.Evictions), Reason: t.Reason,
		})
	}
	for _, a := range all {
		var reason report.Reason
		if a.Reason != nil {
			reason = *a.Reason
		}
		rows = append(rows, []string{
			text(a.Name), text(a.User), text(a.Queue), string(a.State), whole(a.SubmitMs), ifCome(a.StartMs), ifCome(a.FinishMs),
			whole(a.WaitMs), whole(a.Pending), whole(a.Preempted), string(reason.Code), text(reason.Message),
		})
	}
	return rows
}

// buckets is the most rows for one queue, label and resource.
const buckets = 1000

func queues(ctx context.Context, on core.Carrier, r *report.Report) ([][]string, error) {
	rows := [][]string{{"timeMs", "queue", "label", "resource", "used", "peak", "pending", "guaranteed", "max"}}
	labels := []string{""}
	if len(r.Queues) > 0 {
		labels = append(labels, slices.Sorted(maps.Keys(r.Queues[0].Partitions))...)
	}
	for _, label := range labels {
		for _, resource := range slices.Sorted(maps.Keys(r.Summary.Utilization)) {
			response, err := core.Send(ctx, on, core.Request{Series: &core.SeriesRequest{Buckets: buckets, Resource: resource, Label: label}})
			if err != nil {
				return nil, err
			}
			rows = appendSeries(rows, response.Series)
		}
	}
	return rows, nil
}

func appendSeries(rows [][]string, s *report.Series) [][]string {
	mean := func(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
	for _, q := range s.Queues {
		for i := range q.Used {
			rows = append(rows, []string{
				whole(s.StartMs + int64(i)*s.StepMs), text(q.Path), text(s.Label), text(s.Resource),
				mean(q.Used[i]), whole(q.Peak[i]), mean(q.Pending[i]), whole(q.Guaranteed[i]), whole(q.Max[i]),
			})
		}
	}
	return rows
}
