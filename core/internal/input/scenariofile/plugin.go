package scenariofile

import (
	"bytes"

	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/scenario"
)

// IsPlugin recognises a WebAssembly module.
func IsPlugin(file *format.File) bool { return bytes.HasPrefix(file.Data, []byte("\x00asm")) }

// ReadPlugin is for a module that no scenario names. Its manifest decides later which hooks it fills.
func ReadPlugin(file *format.File) *scenario.Scenario {
	file.Copy.KeepAll(file.Data)
	plugin := scenario.Plugin{File: file.Name, Module: file.Data}
	return &scenario.Scenario{Plugins: scenario.Plugins{Loose: []scenario.Plugin{plugin}}}
}

// includePlugin does not parse the file, because the host checks whether it is a module.
func includePlugin(plugin *scenario.Plugin, files *format.Set) {
	if plugin == nil || plugin.File == "" {
		return
	}
	file, _ := files.Find(plugin.File, plugin.Source)
	if file == nil {
		files.Include(plugin.File, plugin.Source) // This reports it as missing.
		return
	}
	plugin.File, plugin.Module = file.Name, files.Bytes(file)
}
