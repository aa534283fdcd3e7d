package record

// Query chooses a part of a run's series.
type Query struct {
	// Paths names queues or topologies. None stands for all.
	Paths           []string
	Label, Resource string
	// Buckets, if it is positive, is the most values wanted of each.
	Buckets int
	// A ToMs of zero stands for the end.
	FromMs, ToMs int64
}

// Window is the time asked for, within a run that has come to endMs.
func (q Query) Window(endMs int64) (fromMs, toMs int64) {
	if toMs = endMs; q.ToMs > 0 {
		toMs = min(q.ToMs, endMs)
	}
	return min(max(q.FromMs, 0), toMs), toMs
}
