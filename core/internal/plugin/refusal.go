package plugin

// Refusal is a plugin's answer that it will place nothing. It is valid until something changes.
// The plugin is not asked again before then, so skipping heartbeats does not change its calls.
type Refusal struct {
	// Candidates counts the nodes that the plugin refused. It is zero if there is no refusal.
	Candidates int
	Reason     string
	// Partitions lists where the ask was refused: on its own partition, or on those that lend to it.
	Partitions []int
	// Changes is the cluster's count of changes at the time of the refusal.
	Changes int64
	// RetryMs is the time at which the refusal expires.
	RetryMs int64
}
