package spec

// Definition is what a reservation asks for, at first or in an update.
type Definition struct {
	Name       string          `json:"name"`
	Arrival    Duration        `json:"arrival,omitempty"`
	Deadline   Duration        `json:"deadline"`
	Order      string          `json:"order,omitempty"`
	Recurrence Duration        `json:"recurrence,omitempty"`
	Stages     []ReservedStage `json:"stages"`
}

type Reservation struct {
	Definition
	User   string   `json:"user,omitempty"`
	Queue  string   `json:"queue"`
	Submit Duration `json:"submit,omitempty"`
}

type ReservedStage struct {
	Count     int       `json:"count,omitempty"`
	Gang      int       `json:"gang,omitempty"`
	Resources Resources `json:"resources"`
	Duration  Duration  `json:"duration"`
}
