package input

import (
	"bytes"
	"cmp"
	"path"

	"github.com/fairground-sim/fairground/core/scenario"
)

func isModule(data []byte) bool { return bytes.HasPrefix(data, []byte("\x00asm")) }

func looseModule(in *input) *scenario.Scenario {
	return &scenario.Scenario{Plugins: scenario.Plugins{Loose: []scenario.Plugin{{File: in.Name, Module: in.Data}}}}
}

// fillPlugin takes the file that a scenario names as it is: the host says whether it is a module.
func (l *loader) fillPlugin(plugin *scenario.Plugin) {
	if plugin == nil || plugin.File == "" {
		return
	}
	if in, _ := l.find(plugin.File, plugin.Source); in == nil {
		l.include(plugin.File, plugin.Source) // reports it as missing
	} else {
		plugin.File, plugin.Module, in.isRead = in.Name, in.Data, true
	}
}

func overlayPlugins(base, later *scenario.Plugins) {
	base.Placement, base.Share = OverlayPlugin(base.Placement, later.Placement), OverlayPlugin(base.Share, later.Share)
	base.Loose = append(base.Loose, later.Loose...)
}

// OverlayPlugin lays a later choice over an earlier one. The earlier parameters
// stay, unless they were meant for a module of another name.
func OverlayPlugin(base, later *scenario.Plugin) *scenario.Plugin {
	if base == nil || later == nil {
		return cmp.Or(later, base)
	}
	merged := *later
	if later.File == "" {
		merged.File, merged.Module = base.File, base.Module
	}
	if base.File == "" || path.Base(base.File) == path.Base(merged.File) {
		merged.Params = overlayMap(overlayMap(nil, base.Params), later.Params)
		merged.Source = cmp.Or(later.Source, base.Source)
	}
	return &merged
}
