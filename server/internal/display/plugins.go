package display

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/report"
)

// shownLines is how much of a plugin's log is printed. The JSON report has more.
const shownLines = 20

// Plugins returns what each plugin cost, and the start of its log.
func Plugins(plugins []report.Plugin) string {
	out := section("Plugins", plugins,
		textColumn("hook", func(p report.Plugin) string { return p.Hook }),
		textColumn("name", func(p report.Plugin) string { return p.Name }),
		numberColumn("calls", func(p report.Plugin) string { return Count(p.Calls) }),
		numberColumn("fuel", func(p report.Plugin) string { return Count(p.Fuel) }),
		textColumn("parameters", parameters).omitIfEmpty(),
	)
	for _, p := range plugins {
		out += pluginLog("Log of "+p.Name, p.Log, p.Lines)
	}
	return out
}

func parameters(p report.Plugin) string {
	var given []string
	for _, name := range slices.Sorted(maps.Keys(p.Params)) {
		value := p.Params[name]
		if value != "" {
			given = append(given, name+"="+value)
		}
	}
	return strings.Join(given, " ")
}

func pluginLog(heading string, log []report.LogLine, lines int64) string {
	if lines > shownLines {
		heading += fmt.Sprintf(" (the first %d of %s lines)", shownLines, Count(lines))
	}
	return section(heading, log[:min(len(log), shownLines)],
		numberColumn("", func(l report.LogLine) string { return Duration(l.TimeMs) }),
		textColumn("", func(l report.LogLine) string { return l.Level }),
		textColumn("", func(l report.LogLine) string { return l.Text }),
	)
}
