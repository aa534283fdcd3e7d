package scenario

// Expectation is a limit on one metric of a run. It is about the whole cluster
// unless Queue, User or App narrows it. A name with a * is a pattern, and the
// limit holds for each match. docs/reference/expectations.md lists the metrics.
type Expectation struct {
	Queue string `json:"queue,omitempty"`
	User  string `json:"user,omitempty"`
	// App names an app or a topology, or all those of an entry with a count.
	App    string `json:"app,omitempty"`
	Metric string `json:"metric"`
	// Resource is what a utilization measures. The default is memory.
	Resource string `json:"resource,omitempty"`
	// Min and Max are times, counts or fractions, as the metric is.
	Min string `json:"min,omitempty"`
	Max string `json:"max,omitempty"`
	// By is a time of day or a date, and bounds the metric finish.
	By string `json:"by,omitempty"`
	// MaxIncrease and MaxDecrease bound the change from a comparison's baseline,
	// by an amount or by a percentage of the baseline's value.
	MaxIncrease string `json:"maxIncrease,omitempty"`
	MaxDecrease string `json:"maxDecrease,omitempty"`
	// Slack is a change that passes whatever those two say.
	Slack  string `json:"slack,omitempty"`
	Source Source `json:"-"`
}
