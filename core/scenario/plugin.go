package scenario

// Plugins names the WebAssembly modules that replace the scheduler's rules.
type Plugins struct {
	Placement *Plugin `json:"placement,omitempty"`
	Share     *Plugin `json:"share,omitempty"`
	// Loose lists the modules that were given as files, but that no scenario names. Each takes every role for which
	// it has a hook.
	Loose []Plugin `json:"-"`
}

// Plugin is a module and its parameters. A file may give just the module's name.
type Plugin struct {
	// File may be empty if an option gives the module.
	File   string            `json:"file,omitempty"`
	Params map[string]string `json:"params,omitempty"`
	Module []byte            `json:"-"`
	Source Source            `json:"-"`
}
