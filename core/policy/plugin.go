package policy

// Opener starts the plugin in a module, with the parameters and the seed of a
// scenario. The plugin serves one run. The text of an error is shown after the
// plugin's name, so it starts like "cannot be loaded: ...".
type Opener func(module []byte, params map[string]string, seed int64) (*Plugin, error)

// Plugin is a set of policies. Those that it lacks are nil.
type Plugin struct {
	Name string
	// SHA256 and Params, defaults included, are what is needed to repeat a run.
	SHA256 string
	Params map[string]string
	// Takes describes the parameters.
	Takes []Param

	Placement Placement
	Pick      Pick
	Share     Share
	// IntervalMs is how often Share is called.
	IntervalMs int64

	// Spent, unless it is nil, returns the fuel used and the lines logged since
	// it was last called. A unit of fuel is about one instruction.
	Spent func() (fuel int64, log []Line)
}

// Param is a setting that a scenario may give a plugin.
type Param struct {
	Name    string `json:"name"`
	Default string `json:"default"`
	Help    string `json:"help"`
}

// Line is one message that a plugin logged.
type Line struct {
	// Level is trace, debug, info, warn or error.
	Level string
	Text  string
}
