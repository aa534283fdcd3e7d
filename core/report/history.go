package report

// Observed is what a real cluster did with an app. Each time counts from the submission, and is left out if it is
// not known.
type Observed struct {
	// WaitMs ends with the first task's container, StartMs with the AM's start, and ElapsedMs with the app's end.
	WaitMs    *int64 `json:"waitMs,omitempty"`
	StartMs   *int64 `json:"startMs,omitempty"`
	ElapsedMs *int64 `json:"elapsedMs,omitempty"`
	// Estimate says that the app's containers were estimated from its totals.
	Estimate bool `json:"estimate,omitempty"`
}

// History compares one of a real cluster's times with the simulated time. It covers the apps of one queue whose
// real time is known.
type History struct {
	Queue string `json:"queue"`
	// Measure is start, wait or elapsed, as in Observed.
	Measure     string `json:"measure"`
	Apps        int    `json:"apps"`
	ObservedMs  Waits  `json:"observedMs"`
	SimulatedMs Waits  `json:"simulatedMs"`
}
