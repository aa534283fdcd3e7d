// Package scenariofile reads Fairground's own files: scenarios, and the plugins that they use.
package scenariofile

import (
	"reflect"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/input/decode"
	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Reader reads scenarios.
type Reader struct {
	// FillRefresh reads the files that a refresh event names, and merges them into the event.
	FillRefresh func(refresh *scenario.Refresh, by *format.File, at scenario.Source)
}

// IsScenario needs only one of a scenario's keys, so that a misspelt key is reported as misspelt.
func IsScenario(file *format.File) bool {
	keys := decode.Keys(reflect.TypeFor[scenario.Scenario]())
	return file.YAML.Kind == yamltree.Map && slices.ContainsFunc(file.YAML.Items, func(entry *yamltree.Node) bool {
		return slices.Contains(keys, entry.Key)
	})
}

// Read returns a scenario's own content, and reads the files that it names.
func (r Reader) Read(file *format.File) *scenario.Scenario {
	var own scenario.Scenario
	root := file.YAML
	// The version is checked first, because a later version may have keys that would each be an error.
	version := root.Get("version")
	if version != nil {
		decode.Into(version, &own.Version, file.Findings)
		if own.Version != scenario.Version {
			file.Findings.Errorf(version.Source, "version",
				"this release reads scenarios of version %d, not %s", scenario.Version, format.Quote(version.Text))
			return nil
		}
	}
	decode.Into(root, &own, file.Findings)
	validate(&own, root, file.Findings)

	for i, name := range own.Files {
		entry := root.Get("files")
		if entry.Kind == yamltree.List {
			entry = entry.Items[i]
		}
		listed := file.Others.Include(name, entry.Source)
		if listed != nil {
			file.Listed = append(file.Listed, listed)
		}
	}
	for i := range own.Traces {
		includeTrace(&own.Traces[i], file.Others)
	}
	for _, event := range own.Events {
		if event.Refresh != nil {
			r.FillRefresh(event.Refresh, file, event.Source)
		}
	}
	includePlugin(own.Plugins.Placement, file.Others)
	includePlugin(own.Plugins.Share, file.Others)
	return &own
}

// includeTrace only reads the file. Its jobs are added in jobs.Traces.Finish.
func includeTrace(trace *scenario.Trace, files *format.Set) {
	if trace.File == "" {
		return
	}
	file := files.Include(trace.File, trace.Source)
	// An entry under a scenario's `traces` has a line, and a trace file has none.
	isTrace := file != nil && len(file.Content.Traces) == 1 && file.Content.Traces[0].Source.Line == 0
	if !isTrace && !files.Findings.Failed() {
		files.Findings.Errorf(trace.Source, "unknown-format", "%s is not a trace", trace.File)
	}
}
