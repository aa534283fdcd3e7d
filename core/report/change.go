package report

// SettingChange is one thing that differs between the inputs of two runs.
type SettingChange struct {
	// Name is a property's name, or a path such as nodes.worker or allocations.root.etl.weight.
	Name string `json:"name"`
	// A and B are the values in force in each run. A value is null if that run does not have the setting.
	A *string `json:"a"`
	B *string `json:"b"`
}
