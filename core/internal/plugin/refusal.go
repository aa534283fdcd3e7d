package plugin

// Refusal is a plugin's answer that it will place nothing. It stands until something changes,
// so the heartbeats that are skipped would have made no call either.
type Refusal struct {
	// Candidates counts what was refused. It is zero for no refusal.
	Candidates int
	Reason     string
	// Partitions lists where: one ask can be refused on its own partition and on those that lend to it.
	Partitions []int
	// Changes is the cluster's count of them at the time.
	Changes int64
	RetryMs int64
}
