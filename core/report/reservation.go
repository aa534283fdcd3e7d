package report

// Reservation is one submitted request to reserve capacity.
type Reservation struct {
	Name string `json:"name"`
	// ID is YARN's name for the reservation and for its queue.
	ID   string `json:"id"`
	User string `json:"user"`
	// Queue is the path of the reservable queue. If there is no such queue, it is the name that was asked for.
	Queue string `json:"queue"`
	// Leaf is the path of the reservation's own queue, once the plan follower has created it.
	Leaf string `json:"leaf,omitempty"`
	// Accepted is the answer to the submission. State says what has happened since.
	Accepted bool             `json:"accepted"`
	State    ReservationState `json:"state"`
	// ArrivalMs, DeadlineMs and RecurrenceMs come from the last definition that was accepted. If none was, they
	// come from the first.
	SubmitMs     int64 `json:"submitMs"`
	ArrivalMs    int64 `json:"arrivalMs"`
	DeadlineMs   int64 `json:"deadlineMs"`
	RecurrenceMs int64 `json:"recurrenceMs,omitempty"`
	// WithdrawnMs is when it was deleted or dropped.
	WithdrawnMs *int64 `json:"withdrawnMs,omitempty"`
	// Reason says why it was refused, deleted or dropped. Full is the interval in which the plan had no room.
	Reason *Reason   `json:"reason,omitempty"`
	Full   *Interval `json:"full,omitempty"`
	// Allocations lists, in order, what it was last given. For a recurring reservation they cover the first period.
	Allocations []Allocation `json:"allocations"`
}

// ReservationState is the state of a reservation.
type ReservationState string

// A reservation is Booked until its arrival, and Active until its deadline.
const (
	Refused ReservationState = "refused"
	Booked  ReservationState = "booked"
	Active  ReservationState = "active"
	Expired ReservationState = "expired"
	Deleted ReservationState = "deleted"
	// Dropped means that YARN removed it from the plan, for example because nodes were lost.
	Dropped ReservationState = "dropped"
)

// Interval runs from StartMs up to EndMs.
type Interval struct {
	StartMs int64 `json:"startMs"`
	EndMs   int64 `json:"endMs"`
}

// Allocation is what a reservation holds over an interval.
type Allocation struct {
	Interval
	Resources Resources `json:"resources"`
}

// These codes say why a reservation was refused or withdrawn. UnknownQueue, ACL and AboveMaxAllocation can also be
// the cause.
const (
	NoOvercommit       ReasonCode = "no-overcommit"
	CapacityOverTime   ReasonCode = "capacity-over-time"
	InvalidReservation ReasonCode = "invalid-reservation"
	ReservationsOff    ReasonCode = "reservations-off"
	Replanned          ReasonCode = "replanned"
	DeletedByEvent     ReasonCode = "deleted"
)

// These codes say why an app that names a reservation was refused or ended early.
const (
	ReservationInactive ReasonCode = "reservation-inactive"
	ReservationExpired  ReasonCode = "reservation-expired"
)

// These are the decisions on reservations. App names the reservation, and Allocations is what it holds afterwards.
const (
	Book    DecisionKind = "book"    // A submission or an update is accepted.
	Decline DecisionKind = "decline" // A submission, an update or a deletion is refused.
	Cancel  DecisionKind = "cancel"  // The reservation is deleted or dropped.
)
