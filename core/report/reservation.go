package report

// Reservation is one request to book capacity that has been submitted.
type Reservation struct {
	Name string `json:"name"`
	// ID is YARN's name for it, and for its queue.
	ID   string `json:"id"`
	User string `json:"user"`
	// Queue is the reservable queue's path or, if there is none, what it asked for.
	Queue string `json:"queue"`
	// Leaf is the path of its own queue, once the follower has made that.
	Leaf string `json:"leaf,omitempty"`
	// Accepted is the answer to its submission. State tells what has become of it since.
	Accepted bool             `json:"accepted"`
	State    ReservationState `json:"state"`
	// ArrivalMs, DeadlineMs and RecurrenceMs are those of the last definition that was accepted, or else of the first.
	SubmitMs     int64 `json:"submitMs"`
	ArrivalMs    int64 `json:"arrivalMs"`
	DeadlineMs   int64 `json:"deadlineMs"`
	RecurrenceMs int64 `json:"recurrenceMs,omitempty"`
	// WithdrawnMs is when it was deleted or dropped.
	WithdrawnMs *int64 `json:"withdrawnMs,omitempty"`
	// Reason says why it was refused, deleted or dropped, and Full when there was no room.
	Reason *Reason   `json:"reason,omitempty"`
	Full   *Interval `json:"full,omitempty"`
	// Allocations are what it was last given, in order; for one that recurs, the first time.
	Allocations []Allocation `json:"allocations"`
}

// ReservationState is where a reservation stands.
type ReservationState string

// A reservation is Booked until its arrival, and Active until its deadline.
const (
	Refused ReservationState = "refused"
	Booked  ReservationState = "booked"
	Active  ReservationState = "active"
	Expired ReservationState = "expired"
	Deleted ReservationState = "deleted"
	// Dropped means that the plan took it back, as when nodes are lost.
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

// Why a reservation was refused or withdrawn. UnknownQueue, ACL and AboveMaxAllocation can be the cause too.
const (
	NoOvercommit       ReasonCode = "no-overcommit"
	CapacityOverTime   ReasonCode = "capacity-over-time"
	InvalidReservation ReasonCode = "invalid-reservation"
	ReservationsOff    ReasonCode = "reservations-off"
	Replanned          ReasonCode = "replanned"
	DeletedByEvent     ReasonCode = "deleted"
)

// Why an app that names a reservation was refused or cut short.
const (
	ReservationInactive ReasonCode = "reservation-inactive"
	ReservationExpired  ReasonCode = "reservation-expired"
)

// The decisions on reservations. App names one, and Allocations are what it holds afterwards.
const (
	Book    DecisionKind = "book"    // a submission or an update is accepted
	Decline DecisionKind = "decline" // a submission, an update or a deletion is refused
	Cancel  DecisionKind = "cancel"  // it is deleted or dropped
)
