package scenario

// Expectation is a limit on one metric of a run. It is about the whole cluster
// unless Queue, User or App narrows it. A name with a * is a pattern, and the
// limit holds for each match. docs/reference/expectations.md lists the metrics.
type Expectation struct {
	Queue string `json:"queue,omitempty"`
	User  string `json:"user,omitempty"`
	// App names an app or a topology. The name of an entry with a count matches all its copies.
	App    string `json:"app,omitempty"`
	Metric string `json:"metric"`
	// Resource is what a utilization measures. The default is memory.
	Resource string `json:"resource,omitempty"`
	// Min and Max are times, counts or fractions, depending on the metric.
	Min string `json:"min,omitempty"`
	Max string `json:"max,omitempty"`
	// By is a time of day or a date. It is the limit for the metric "finish".
	By string `json:"by,omitempty"`
	// MaxIncrease and MaxDecrease bound the change from a comparison's baseline,
	// by an amount or by a percentage of the baseline's value.
	MaxIncrease string `json:"maxIncrease,omitempty"`
	MaxDecrease string `json:"maxDecrease,omitempty"`
	// A change of up to Slack always passes, whatever MaxIncrease and MaxDecrease say.
	Slack  string `json:"slack,omitempty"`
	Source Source `json:"-"`
}
