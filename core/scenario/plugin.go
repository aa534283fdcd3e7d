package scenario

// Plugins names the WebAssembly modules that stand in for the scheduler's rules.
type Plugins struct {
	Placement *Plugin `json:"placement,omitempty"`
	Share     *Plugin `json:"share,omitempty"`
	// Loose are the modules that were given as files, and that no scenario names.
	// Each takes every role for which it has a hook.
	Loose []Plugin `json:"-"`
}

// Plugin is a module and its parameters. In a file, a name alone will do.
type Plugin struct {
	// File may be left to an option.
	File   string            `json:"file,omitempty"`
	Params map[string]string `json:"params,omitempty"`
	Module []byte            `json:"-"`
	Source Source            `json:"-"`
}
