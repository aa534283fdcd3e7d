package report

// Observed is what a real cluster did with an app. Each time counts from the
// submission, and is left out if it is not known.
type Observed struct {
	// WaitMs runs to the first task's container, StartMs to the AM's start, and ElapsedMs to the app's end.
	WaitMs    *int64 `json:"waitMs,omitempty"`
	StartMs   *int64 `json:"startMs,omitempty"`
	ElapsedMs *int64 `json:"elapsedMs,omitempty"`
	// Estimate says that the app's containers were worked back from its totals.
	Estimate bool `json:"estimate,omitempty"`
}

// History sets one of a real cluster's times beside the run's, over the apps of a queue for which it is known.
type History struct {
	Queue string `json:"queue"`
	// Measure is start, wait or elapsed, as in Observed.
	Measure     string `json:"measure"`
	Apps        int    `json:"apps"`
	ObservedMs  Waits  `json:"observedMs"`
	SimulatedMs Waits  `json:"simulatedMs"`
}
