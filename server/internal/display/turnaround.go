package display

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/report"
)

func isIncomplete(app *report.App) bool {
	return app.State != report.Rejected && !app.State.Completes(app.Reason)
}

// incompleteByQueue counts the apps that were accepted and did not finish, in each queue and below it.
func incompleteByQueue(apps []report.App) map[string]int {
	counts := map[string]int{}
	for i := range apps {
		for path := apps[i].Queue; path != "" && isIncomplete(&apps[i]); path = path[:max(0, strings.LastIndexByte(path, '.'))] {
			counts[path]++
		}
	}
	return counts
}

func queueTurnarounds(r *report.Report) string {
	incomplete := incompleteByQueue(r.Apps)
	heading := "Turnaround, from submission to the end"
	if len(incomplete) > 0 {
		heading += "; an app that did not finish counts as the slowest"
	}
	return section(heading, slices.DeleteFunc(slices.Clone(r.Queues), func(q report.Queue) bool { return q.Apps == 0 }),
		textColumn("queue", func(q report.Queue) string { return q.Path }),
		numberColumn("p50", func(q report.Queue) string { return Duration(q.TurnaroundMs.P50) }),
		numberColumn("p95", func(q report.Queue) string { return Duration(q.TurnaroundMs.P95) }),
		numberColumn("max", func(q report.Queue) string { return Duration(q.TurnaroundMs.Max) }),
		numberColumn("did not finish", func(q report.Queue) string { return Count(incomplete[q.Path]) }).omitIfEmpty(),
	)
}

// usersShown bounds the table, as a trace may have hundreds.
const usersShown = 10

// userTimes lists the users whose apps take longest, if there are several.
func userTimes(r *report.Report) string {
	accepted, incomplete := map[string]int{}, map[string]int{}
	for i := range r.Apps {
		app := &r.Apps[i]
		if app.State != report.Rejected {
			accepted[app.User]++
		}
		if isIncomplete(app) {
			incomplete[app.User]++
		}
	}
	users := slices.DeleteFunc(slices.Clone(r.Users), func(u report.User) bool { return accepted[u.Name] == 0 })
	if len(users) < 2 {
		return ""
	}
	slices.SortStableFunc(users, func(a, b report.User) int {
		return cmp.Or(cmp.Compare(incomplete[b.Name], incomplete[a.Name]), cmp.Compare(b.TurnaroundMs.P95, a.TurnaroundMs.P95))
	})
	heading := "Users, slowest first"
	if len(users) > usersShown {
		heading += ": " + Count(usersShown) + " of " + Count(len(users))
	}
	return section(heading, users[:min(len(users), usersShown)],
		textColumn("user", func(u report.User) string { return u.Name }),
		numberColumn("apps", func(u report.User) string { return Count(accepted[u.Name]) }),
		numberColumn("wait p95", func(u report.User) string { return Duration(u.WaitMs.P95) }),
		numberColumn("turnaround p50", func(u report.User) string { return Duration(u.TurnaroundMs.P50) }),
		numberColumn("turnaround p95", func(u report.User) string { return Duration(u.TurnaroundMs.P95) }),
		numberColumn("did not finish", func(u report.User) string { return Count(incomplete[u.Name]) }).omitIfEmpty(),
	)
}
