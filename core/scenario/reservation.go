package scenario

// These are the orders in which a reservation's stages can be placed.
const (
	// AnyStage takes the first stage that fits.
	AnyStage = "any"
	// AllStages takes all the stages, and lets them overlap.
	AllStages = "all"
	// Ordered takes all the stages, one after another.
	Ordered = "ordered"
	// OrderedNoGap is like Ordered, but allows no idle time in or between the stages.
	OrderedNoGap = "ordered-no-gap"
)

// Reservation asks YARN, at Submit, to book capacity in a reservable queue at some
// time between Arrival and Deadline.
type Reservation struct {
	Name     string   `json:"name"`
	User     string   `json:"user,omitempty"`
	Queue    string   `json:"queue"`
	Submit   Duration `json:"submit,omitempty"`
	Arrival  Duration `json:"arrival,omitempty"`
	Deadline Duration `json:"deadline"`
	// Order is AllStages unless it is set.
	Order string `json:"order,omitempty"`
	// Recurrence, if set, is the period at which the booking repeats.
	Recurrence Duration        `json:"recurrence,omitempty"`
	Stages     []ReservedStage `json:"stages"`
	Source     Source          `json:"-"`
}

// ReservedStage asks for Count containers for Duration each. They are placed in gangs of Gang containers. Both
// numbers default to one.
type ReservedStage struct {
	Count *int `json:"count,omitempty"`
	Gang  *int `json:"gang,omitempty"`
	// A resource that Resources does not set defaults to the minimum allocation.
	Resources Resources `json:"resources,omitempty"`
	Duration  Duration  `json:"duration"`
	Source    Source    `json:"-"`
}

// ReservationUpdate gives the Reservation with this Name a new definition. As in YARN, it replaces the whole of the
// old one.
type ReservationUpdate struct {
	Name       string          `json:"name"`
	Arrival    Duration        `json:"arrival,omitempty"`
	Deadline   Duration        `json:"deadline"`
	Order      string          `json:"order,omitempty"`
	Recurrence Duration        `json:"recurrence,omitempty"`
	Stages     []ReservedStage `json:"stages"`
}
