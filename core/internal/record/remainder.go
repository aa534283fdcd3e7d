package record

// Remainder is the part of a scenario that a run has not reached, and that its report leaves out.
type Remainder struct {
	Unsubmitted []Unsubmitted
	// CanChange says that the run was stopped while the result for a live job could still change.
	CanChange bool
}

// Unsubmitted is an app or a topology. Queue is where an app would go if it were submitted now.
type Unsubmitted struct{ Name, User, Queue string }
