package report

import "github.com/fairground-sim/fairground/core/policy"

// Plugin is a policy that stood in for one of the scheduler's rules.
type Plugin struct {
	// Hook is place, pick or share.
	Hook   string `json:"hook"`
	Name   string `json:"name"`
	SHA256 string `json:"sha256,omitempty"`
	// Params includes the defaults.
	Params map[string]string `json:"params,omitempty"`
	Calls  int64             `json:"calls"`
	// Fuel is about a count of instructions. It includes the plugin's start.
	Fuel int64 `json:"fuel"`
	// Lines counts all that it logged, and Log holds the first 200.
	Lines int64     `json:"lines"`
	Log   []LogLine `json:"log,omitempty"`
}

// Manifest is what a plugin says of itself.
type Manifest struct {
	Name   string         `json:"name"`
	SHA256 string         `json:"sha256"`
	Hooks  []string       `json:"hooks"`
	Params []policy.Param `json:"params" ts:"nullable"`
	// IntervalMs is how often share is called.
	IntervalMs int64 `json:"intervalMs"`
}

// LogLine is one message of a plugin's.
type LogLine struct {
	TimeMs int64  `json:"timeMs"`
	Level  string `json:"level"`
	Text   string `json:"text"`
}

// PluginDeclined means that the scheduler's limits allow the ask, and a plugin does not place it.
const PluginDeclined ReasonCode = "plugin-declined"
