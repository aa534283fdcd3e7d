package hierarchy

import "github.com/fairground-sim/fairground/core/internal/yarn"

// Options are the CapacityScheduler's settings that belong to no one queue.
type Options struct {
	Calculator yarn.Calculator

	NodeLocalityDelay int
	// RackLocalityDelay is rack-locality-additional-delay; -1 derives it from the ask.
	RackLocalityDelay int
	// RackLocalityReset says that a rack-local container also resets an ask's missed chances.
	RackLocalityReset bool

	MultipleAssignments bool
	// MaxAssignments bounds the containers of one heartbeat, unless it is -1.
	MaxAssignments int
	MaxOffSwitch   int

	// ContinueLooking lets an app give up a reservation to use another node.
	ContinueLooking bool
	// AMsBorrow lets an unlabelled AM run on a non-exclusive partition.
	AMsBorrow bool
}
