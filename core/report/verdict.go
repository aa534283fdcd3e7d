package report

// Verdict answers a check.
type Verdict struct {
	Findings []Finding `json:"findings"`
	// Queues is set if the files describe nodes.
	Queues []Allowance `json:"queues,omitempty"`
}

// Allowance is what a queue's settings come to on an idle cluster. There is one
// for each label that the queue may use.
type Allowance struct {
	Path  string `json:"path"`
	Leaf  bool   `json:"leaf"`
	Label string `json:"label,omitempty"`
	// Guaranteed is the minimum share under the FairScheduler, where SteadyFairShare is set too.
	Guaranteed      Resources `json:"guaranteed"`
	SteadyFairShare Resources `json:"steadyFairShare,omitempty"`
	Max             Resources `json:"max"`
	// The rest is set for a leaf. OneUser is the limit of a user who has it to themselves.
	OneUser Resources `json:"oneUser,omitempty"`
	AMLimit Resources `json:"amLimit,omitempty"`
	// AMs counts those of AMSize that may run at once, and OneUserAMs those of one user.
	AMSize     Resources `json:"amSize,omitempty"`
	AMs        int64     `json:"ams"`
	OneUserAMs int64     `json:"oneUserAms"`
}
