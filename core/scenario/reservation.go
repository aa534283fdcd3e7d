package scenario

// The orders in which a reservation's stages can be placed.
const (
	// AnyStage takes the first stage that fits.
	AnyStage = "any"
	// AllStages takes them all, and lets them overlap.
	AllStages = "all"
	// Ordered takes them all, one after another.
	Ordered = "ordered"
	// OrderedNoGap is Ordered, with no idle time in or between them.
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

// ReservedStage is Count containers for Duration each, placed Gang at a time. Nil is one.
type ReservedStage struct {
	Count *int `json:"count,omitempty"`
	Gang  *int `json:"gang,omitempty"`
	// What Resources leaves out is the minimum allocation.
	Resources Resources `json:"resources,omitempty"`
	Duration  Duration  `json:"duration"`
	Source    Source    `json:"-"`
}

// ReservationUpdate asks for a new definition of the Reservation of that Name. As in YARN, it replaces the old one whole.
type ReservationUpdate struct {
	Name       string          `json:"name"`
	Arrival    Duration        `json:"arrival,omitempty"`
	Deadline   Duration        `json:"deadline"`
	Order      string          `json:"order,omitempty"`
	Recurrence Duration        `json:"recurrence,omitempty"`
	Stages     []ReservedStage `json:"stages"`
}
