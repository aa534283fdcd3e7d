package report

// SettingValues is a property or a plugin's parameter, with the values to try.
type SettingValues struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// Alignment is what runs need in order to differ only in what was changed.
type Alignment struct {
	// Changes lists what differs between the sides, if there are two.
	Changes []SettingChange `json:"changes" ts:"nullable"`
	// TraceQueues is for each run's Input. It is set if the sides would put a trace's jobs in different queues.
	TraceQueues []string `json:"traceQueues,omitempty"`
	// Params has, by their names in the request, the Settings that are plugins' parameters.
	Params   map[string]PluginParam `json:"params,omitempty"`
	Findings []Finding              `json:"findings,omitempty"`
}

// PluginParam is a parameter of the plugins in some roles: placement, share or both.
type PluginParam struct {
	Name  string   `json:"name"`
	Roles []string `json:"roles"`
}
