// Package policy holds the rules that a user can put in place of a scheduler's
// own, and what those rules are told. docs/reference/plugins.md gives their exact meaning
// under each scheduler.
//
// The simulator checks every answer, and reuses a call's arguments: a policy
// must not change them, and must copy what it keeps.
package policy

// Placement chooses where containers or executors run.
type Placement interface {
	// Place chooses one of the legal nodes for the ask's next container, or
	// declines. It may choose for up to count containers, each as if the ones before
	// it had started. Those choices are used until anything else changes.
	Place(cluster *Cluster, ask *Ask, legal NodeSet, count int) (Answer, error)
}

// Pick chooses what runs on a node.
type Pick interface {
	// Pick chooses one of the asks, or declines. All of them fit on the node, and
	// they come in the order in which the scheduler would serve them.
	Pick(cluster *Cluster, node *Node, asks []Ask) (Answer, error)
}

// Share divides the cluster among queues and users.
type Share interface {
	// Share returns a share for each member. A root's share is always its Max, and the
	// shares of a member's children add up to no more than its own.
	Share(cluster *Cluster, members []Member) ([]Resources, error)
}

// Answer is what a Placement or a Pick decides. With no choices, it declines.
type Answer struct {
	Choices []Choice
	// Reason tells the user why it declines.
	Reason string
	// If RetryMs is positive, the policy is asked again after that time. Otherwise
	// it is asked again only when something has changed.
	RetryMs int64
}

// Choice is a node's ID, or an index into the asks.
type Choice struct {
	Index int
	// Score is shown in explanations, and decides nothing.
	Score float64
}
