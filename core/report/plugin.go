package report

import "github.com/fairground-sim/fairground/core/policy"

// Plugin describes a plugin that replaced one of the scheduler's rules in a run.
type Plugin struct {
	// Hook is place, pick or share.
	Hook   string `json:"hook"`
	Name   string `json:"name"`
	SHA256 string `json:"sha256,omitempty"`
	// Params includes the defaults.
	Params map[string]string `json:"params,omitempty"`
	Calls  int64             `json:"calls"`
	// Fuel is roughly the number of instructions that the plugin ran, including its start.
	Fuel int64 `json:"fuel"`
	// Lines counts all the lines that the plugin logged, and Log holds the first 200.
	Lines int64     `json:"lines"`
	Log   []LogLine `json:"log,omitempty"`
}

// Manifest is a plugin's description of itself.
type Manifest struct {
	Name   string         `json:"name"`
	SHA256 string         `json:"sha256"`
	Hooks  []string       `json:"hooks"`
	Params []policy.Param `json:"params" ts:"nullable"`
	// IntervalMs is how often share is called.
	IntervalMs int64 `json:"intervalMs"`
}

// LogLine is one message that a plugin logged.
type LogLine struct {
	TimeMs int64  `json:"timeMs"`
	Level  string `json:"level"`
	Text   string `json:"text"`
}

// PluginDeclined means that the scheduler's limits allow the request, but a plugin does not place it.
const PluginDeclined ReasonCode = "plugin-declined"
