package display

import (
	"cmp"
	"fmt"

	"github.com/fairground-sim/fairground/core/report"
)

// similarShown is how many apps with the same queue, state and reason are listed. A backlog of thousands must not
// hide the one app that differs.
const similarShown = 3

// severalTimes is the SubmitMs of a row that stands for several apps.
const severalTimes = -1

func reasons(apps []report.App, start report.Start) string {
	var waiting, stopped []report.App
	for _, app := range apps {
		switch {
		case app.Reason == nil:
		case app.State == report.Accepted || app.State == report.Running:
			waiting = append(waiting, app)
		default:
			stopped = append(stopped, app)
		}
	}
	return reasonTable("Apps still waiting", waiting, start) + reasonTable("Apps refused or cut short", stopped, start)
}

func reasonTable(heading string, apps []report.App, start report.Start) string {
	return section(fmt.Sprintf("%s: %s", heading, Count(len(apps))), groupSimilar(apps),
		textColumn("app", func(a report.App) string { return a.Name }),
		textColumn("user", func(a report.App) string { return a.User }),
		textColumn("queue", func(a report.App) string { return cmp.Or(a.Queue, none) }),
		textColumn("submitted", func(a report.App) string {
			if a.SubmitMs == severalTimes {
				return none
			}
			return start.Date(a.SubmitMs)
		}).omitIfEmpty(),
		textColumn("state", func(a report.App) string { return string(a.State) }),
		textColumn("reason", func(a report.App) string { return string(a.Reason.Code) }),
		textColumn("why", func(a report.App) string { return a.Reason.Message }),
	)
}

// groupSimilar puts similar apps together, and replaces all but the first few with one row.
func groupSimilar(apps []report.App) []report.App {
	type kind struct {
		queue string
		state report.AppState
		code  report.ReasonCode
	}
	var order []kind
	similar := map[kind][]report.App{}
	for _, app := range apps {
		k := kind{app.Queue, app.State, app.Reason.Code}
		if similar[k] == nil {
			order = append(order, k)
		}
		similar[k] = append(similar[k], app)
	}
	var rows []report.App
	for _, k := range order {
		group := similar[k]
		more := len(group) - similarShown
		if more > 1 {
			rest := report.App{Name: "(" + Count(more) + " more)", User: none, Queue: k.queue, State: k.state}
			rest.SubmitMs, rest.Reason = severalTimes, &report.Reason{Code: k.code}
			group = append(group[:similarShown], rest)
		}
		rows = append(rows, group...)
	}
	return rows
}
