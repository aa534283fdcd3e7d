package core

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/formats"
	"github.com/fairground-sim/fairground/core/internal/plugin"
	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// pluginOptions are the Input's, which override the files.
type pluginOptions struct {
	placement, share *scenario.Plugin
	replayable       bool
}

func (s *setup) choosePlugins(input *Input) {
	s.pluginOptions = pluginOptions{asPlugin(input.Placement), asPlugin(input.Share), input.Checkpoints}
}

func asPlugin(file *scenario.File) *scenario.Plugin {
	if file == nil {
		return nil
	}
	return &scenario.Plugin{File: cmp.Or(file.Name, "plugin.wasm"), Module: file.Data}
}

// pluginOpener starts each module once, however many roles it has.
type pluginOpener struct {
	*setup
	asked  []*scenario.Plugin
	opened []*policy.Plugin
}

// openPlugins starts fresh instances for one simulation.
func (s *setup) openPlugins() (set plugin.Set, failed *Error) {
	o, plugins := pluginOpener{setup: s}, s.scenario.Plugins
	for i := range plugins.Loose {
		o.giveRoles(&plugins, &plugins.Loose[i])
	}
	plugins = s.chosenPlugins(plugins)
	if plugins.Placement != nil {
		set.Placement = o.caller(plugins.Placement, "placement", s.placementHook)
	}
	if plugins.Share != nil {
		set.Share = o.caller(plugins.Share, "share", shareHook)
	}
	return set, s.failed(PolicyFailed)
}

// chosenPlugins lays the Input's plugins over those of the files.
func (s *setup) chosenPlugins(ofFiles scenario.Plugins) scenario.Plugins {
	ofFiles.Placement = formats.OverlayPlugin(ofFiles.Placement, s.placement)
	ofFiles.Share = formats.OverlayPlugin(ofFiles.Share, s.share)
	return ofFiles
}

// giveRoles puts a loose module in each role that it can fill.
func (o *pluginOpener) giveRoles(plugins *scenario.Plugins, loose *scenario.Plugin) {
	opened := o.open(loose)
	if opened == nil {
		return
	}
	if opened.Placement != nil || opened.Pick != nil {
		plugins.Placement = formats.OverlayPlugin(plugins.Placement, loose)
	}
	if opened.Share != nil {
		plugins.Share = formats.OverlayPlugin(plugins.Share, loose)
	}
}

// placementHook returns the hook to call or, if there is none, what is lacking.
func (s *setup) placementHook(opened *policy.Plugin) (hook, lacks string) {
	switch isStorm := s.scenario.Scheduler == scenario.Storm; {
	case opened.Pick != nil && !isStorm:
		return plugin.Pick, ""
	case opened.Placement != nil:
		return plugin.Place, ""
	case isStorm:
		return "", "place, which is the only placement hook under Storm"
	}
	return "", "place or pick"
}

func shareHook(opened *policy.Plugin) (hook, lacks string) {
	if opened.Share == nil {
		return "", plugin.Share
	}
	return plugin.Share, ""
}

func (o *pluginOpener) caller(choice *scenario.Plugin, role string, hookOf func(*policy.Plugin) (hook, lacks string)) *plugin.Caller {
	if choice.File == "" {
		o.findings.Warnf(choice.Source, "no-plugin", "no module is given for %s, so the scheduler's own rule holds", role)
		return nil
	}
	opened := o.open(choice)
	if opened == nil {
		return nil
	}
	at := scenario.Source{File: choice.File}
	hook, lacks := hookOf(opened)
	if hook == "" {
		o.findings.Errorf(at, string(PolicyFailed), "plugin %s cannot serve for %s: it does not export %s", opened.Name, role, lacks)
		return nil
	}
	return plugin.NewCaller(opened, hook, at, o.replayable)
}

// open returns nil after an error.
func (o *pluginOpener) open(choice *scenario.Plugin) *policy.Plugin {
	if i := slices.IndexFunc(o.asked, func(other *scenario.Plugin) bool {
		return maps.Equal(other.Params, choice.Params) && bytes.Equal(other.Module, choice.Module)
	}); i >= 0 {
		return o.opened[i]
	}
	opened := o.host.open(choice, o.scenario.Seed, o.findings)
	o.asked, o.opened = append(o.asked, choice), append(o.opened, opened)
	return opened
}

func (h Host) open(choice *scenario.Plugin, seed int64, findings *finding.List) *policy.Plugin {
	opened, err := (*policy.Plugin)(nil), errors.New("cannot be loaded: this host runs no plugins")
	if h.Plugins != nil {
		opened, err = h.Plugins(choice.Module, choice.Params, seed)
	}
	if err != nil {
		findings.Errorf(scenario.Source{File: choice.File}, string(PolicyFailed), "plugin %s %v", path.Base(choice.File), err)
		return nil
	}
	return opened
}

// policyFailure reports the error that ended a step, after the plugin's last words.
func policyFailure(err error) *Error {
	failed := failure(PolicyFailed, "%v", err)
	if fault, ok := errors.AsType[*plugin.Fault](err); ok {
		failed.Findings[0].File = fault.At.File
		for _, line := range fault.LastLines {
			failed.Findings = append(failed.Findings, report.Finding{
				Severity: report.Warning, Code: "plugin-log", File: fault.At.File,
				Message: "it logged at " + scenario.Duration(line.TimeMs).String() + ": " + line.Text,
			})
		}
	}
	return failed
}
