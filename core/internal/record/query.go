package record

// Query chooses a part of a run's series.
type Query struct {
	// Paths names queues or topologies. If it is empty, all are chosen.
	Paths           []string
	Label, Resource string
	// Buckets, if it is positive, limits the number of values in each series.
	Buckets int
	// A ToMs of zero stands for the end.
	FromMs, ToMs int64
}

// Window returns the span of time that is asked for, limited to a run that has reached endMs.
func (q Query) Window(endMs int64) (fromMs, toMs int64) {
	toMs = endMs
	if q.ToMs > 0 {
		toMs = min(q.ToMs, endMs)
	}
	return min(max(q.FromMs, 0), toMs), toMs
}
