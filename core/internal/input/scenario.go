package input

import (
	"reflect"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

// isScenario asks for only one of a scenario's keys, so that a misspelt one is
// reported as such.
func isScenario(root *yamltree.Node) bool {
	keys, _ := keysOf(reflect.TypeFor[scenario.Scenario]())
	return root.Kind == yamltree.Map && slices.ContainsFunc(root.Items, func(entry *yamltree.Node) bool {
		return slices.Contains(keys, entry.Key) && entry.Key != ""
	})
}

// parseScenario returns a scenario's own content, and notes the files that it names as its parts.
func (l *loader) parseScenario(in *input, root *yamltree.Node) *scenario.Scenario {
	var own scenario.Scenario
	// A later version may have other keys, which would only bury this message.
	if version := root.Get("version"); version != nil {
		if decode(version, &own.Version, l.findings); own.Version != scenario.Version {
			l.findings.Errorf(version.Source, "version", "this release reads scenarios of version %d, not %s", scenario.Version, quoted(version.Text))
			return nil
		}
	}
	decode(root, &own, l.findings)
	validate(&own, root, l.findings)

	for i, name := range own.Files {
		entry := root.Get("files")
		if entry.Kind == yamltree.List {
			entry = entry.Items[i]
		}
		if part := l.include(name, entry.Source); part != nil {
			in.parts = append(in.parts, part)
		}
	}
	for i := range own.Traces {
		l.readTrace(&own.Traces[i])
	}
	for _, event := range own.Events {
		if event.Refresh != nil {
			l.fillRefresh(event.Refresh, in, event.Source)
		}
	}
	l.fillPlugin(own.Plugins.Placement)
	l.fillPlugin(own.Plugins.Share)
	return &own
}

// readTrace leaves the jobs to settleTraces.
func (l *loader) readTrace(trace *scenario.Trace) {
	if trace.File == "" {
		return
	}
	in := l.include(trace.File, trace.Source)
	if !l.findings.Failed() && (in == nil || len(in.content.Traces) != 1 || in.content.Traces[0].Source.Line != 0) {
		l.findings.Errorf(trace.Source, "unknown-format", "%s is not a trace", trace.File)
	}
}

// validate checks what the types cannot say. Names are resolved later, once all
// the files have been laid over each other.
func validate(sc *scenario.Scenario, root *yamltree.Node, findings *finding.List) {
	if !slices.Contains([]string{"", scenario.Capacity, scenario.Fair, scenario.Storm}, sc.Scheduler) {
		findings.Errorf(root.Get("scheduler").Source, "bad-value", "scheduler must be capacity, fair or storm, not %s", quoted(sc.Scheduler))
	}
	notNegative := func(key string, n *int, at scenario.Source) {
		if n != nil && *n < 0 {
			findings.Errorf(at, "bad-value", "%s cannot be negative, and is %d", key, *n)
		}
	}
	nodes := slices.Clone(sc.Nodes)
	for _, event := range sc.Events {
		nodes = append(nodes, event.AddNodes...)
		for _, group := range event.AddNodes {
			if group.Autoscale != nil {
				findings.Errorf(group.Source, "bad-value", "only a group in nodes can autoscale; give it a min of 0 to start it empty")
			}
		}
		if actions := countActions(event); actions != 1 && !findings.Failed() {
			findings.Errorf(event.Source, "bad-value", "an event does exactly one thing, and this one does %d", actions)
		}
	}
	for _, group := range nodes {
		notNegative("count", group.Count, group.Source)
	}
	for _, trace := range sc.Traces {
		notNegative("users", &trace.Users, trace.Source)
	}
	for _, app := range sc.Apps {
		notNegative("count", app.Count, app.Source)
		for _, stage := range app.Tasks {
			notNegative("count", stage.Count, stage.Source)
			notNegative("a stage's priority", &stage.Priority, stage.Source)
			if stage.Durations != nil && (stage.Duration != 0 || stage.Count != nil) {
				findings.Errorf(stage.Source, "bad-value", "a stage with durations has one task for each, so it takes no duration or count")
			}
		}
	}
}

func countActions(event scenario.Event) (actions int) {
	event.At, event.Source = 0, scenario.Source{}
	for _, field := range reflect.ValueOf(event).Fields() {
		if !field.IsZero() {
			actions++
		}
	}
	return actions
}
