package display

import (
	"cmp"
	"fmt"

	"github.com/fairground-sim/fairground/core/report"
)

// alikeShown is how many apps are named of those with one queue, state and
// reason, so that a backlog of thousands does not hide the one odd case.
const alikeShown = 3

// severalTimes is the submission of a row that stands for several apps.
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
	return section(fmt.Sprintf("%s: %s", heading, Count(len(apps))), foldAlike(apps),
		words("app", func(a report.App) string { return a.Name }),
		words("user", func(a report.App) string { return a.User }),
		words("queue", func(a report.App) string { return cmp.Or(a.Queue, none) }),
		words("submitted", func(a report.App) string {
			if a.SubmitMs == severalTimes {
				return none
			}
			return start.Date(a.SubmitMs)
		}).ifAny(),
		words("state", func(a report.App) string { return string(a.State) }),
		words("reason", func(a report.App) string { return string(a.Reason.Code) }),
		words("why", func(a report.App) string { return a.Reason.Message }),
	)
}

// foldAlike brings alike apps together, and puts one row in place of a long run's tail.
func foldAlike(apps []report.App) []report.App {
	type kind struct {
		queue string
		state report.AppState
		code  report.ReasonCode
	}
	var order []kind
	alike := map[kind][]report.App{}
	for _, app := range apps {
		k := kind{app.Queue, app.State, app.Reason.Code}
		if alike[k] == nil {
			order = append(order, k)
		}
		alike[k] = append(alike[k], app)
	}
	var rows []report.App
	for _, k := range order {
		group := alike[k]
		if more := len(group) - alikeShown; more > 1 {
			rest := report.App{Name: "(" + Count(more) + " more)", User: none, Queue: k.queue, State: k.state}
			rest.SubmitMs, rest.Reason = severalTimes, &report.Reason{Code: k.code}
			group = append(group[:alikeShown], rest)
		}
		rows = append(rows, group...)
	}
	return rows
}
