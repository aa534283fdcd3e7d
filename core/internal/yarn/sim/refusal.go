package sim

import (
	"cmp"
	"fmt"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/report"
)

// Refusal is the answer of a check that refused, with the numbers that it compared. The cause of a wait is looked up
// far more often than it is read, so the message is written only for a report.
type Refusal struct {
	Code report.ReasonCode
	// Text is the whole message, for a refusal that has no numbers below.
	Text string

	// Queue and User name the owner of the limit. A limit on a user alone has no Queue.
	Queue, User string
	Partition   int
	// Need does not fit into Limit, of which Held is already in use.
	Need, Held, Limit resource.Vector
	// Withheld is the part of the free room that is kept for blocked asks in other queues.
	Withheld resource.Vector
	// Counted is how many resource types the check looked at.
	Counted int
	// Count and CountLimit are for a limit on a number of apps, scheduling opportunities or nodes.
	Count, CountLimit int64
	// Behind is set if the refused ask is that of another app, which is ahead of this one in the queue. It names that
	// app.
	Behind string
}

// Refuse returns a Refusal with a finished message.
func Refuse(code report.ReasonCode, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Text: fmt.Sprintf(format, args...)}
}

// NoNodes is the refusal of a cluster in which no node is running.
func (s *Sim) NoNodes() Refusal {
	var states []string
	for _, node := range s.Spec.Unusable {
		states = append(states, node.Name+" is "+node.State)
	}
	if states == nil {
		return *Refuse(report.NoNodeFits, "the cluster has no nodes")
	}
	return *Refuse(report.NoNodeFits, "the cluster has no running node: %s", textfmt.List(states))
}

// FullOrTooLarge takes the refusal of a container that is larger than all the free room on its partition, and settles its code.
// The partition counts as full only if over three quarters of a lacking resource are in use. Otherwise the cause is
// the container's size.
func FullOrTooLarge(why Refusal, counted int) Refusal {
	isShort := false
	for i := range counted {
		if why.Held[i]+why.Need[i] <= why.Limit[i] {
			continue
		}
		if why.Held[i] > why.Limit[i]-why.Limit[i]/4 {
			return why
		}
		isShort = true
	}
	if isShort && why.Behind == "" {
		why.Code = report.NoNodeFits
	}
	return why
}

// Error lets Scheduler.Move return a Refusal.
func (r *Refusal) Error() string { return r.Text }

// Describe puts a refusal, which may be nil, into words.
func (s *Sim) Describe(r *Refusal) *report.Reason {
	if r == nil {
		return nil
	}
	message := r.Text
	if message == "" {
		message = s.phrase(r)
	}
	return &report.Reason{Code: r.Code, Message: message}
}

func (s *Sim) phrase(r *Refusal) string {
	types := s.Spec.Types[:max(r.Counted, 1)]
	need, held, limit := types.Format(r.Need), types.Format(r.Held), types.Format(r.Limit)
	label, on, pool := s.Spec.Partitions[r.Partition].Label, "", "the cluster"
	if label != "" {
		on, pool = " on label "+label, "label "+label
	}
	needs := "this app needs " + need
	if r.Behind != "" {
		needs = r.Behind + ", which is ahead of this app, needs " + need
	}
	if r.Withheld[resource.Memory] > 0 {
		needs = types.Format(r.Withheld) + " is kept for a larger ask in another queue; " + needs
	}
	switch r.Code {
	case report.QueueAMLimit:
		return fmt.Sprintf("AMs in %s%s hold %s of their limit of %s; this one needs %s", r.Queue, on, held, limit, need)
	case report.UserAMLimit:
		return fmt.Sprintf("the AMs of %s in %s%s hold %s of that user's limit of %s; this one needs %s",
			r.User, r.Queue, on, held, limit, need)
	case report.MaxRunningApps:
		return fmt.Sprintf("%s may run %s at once, and runs %d", cmp.Or(r.Queue, r.User),
			textfmt.Count(r.CountLimit, "app"), r.Count)
	case report.UserLimit:
		return fmt.Sprintf("%s holds %s in %s%s, which is over the user limit of %s", r.User, held, r.Queue, on, limit)
	case report.QueueMax:
		if r.Held.IsZero() && r.Limit.IsZero() {
			return fmt.Sprintf("%s%s can run nothing, as its maximum is 0", r.Queue, on)
		}
		return fmt.Sprintf("%s%s holds %s of its maximum of %s; %s", r.Queue, on, held, limit, needs)
	case report.ClusterFull:
		if r.Behind != "" || r.Withheld[resource.Memory] > 0 {
			return fmt.Sprintf("%s has too little room: %s of %s is held; %s", pool, held, limit, needs)
		}
		return fmt.Sprintf("%s is full: %s of %s is held; %s", pool, held, limit, needs)
	case report.NoNodeFits:
		if r.Count > 0 {
			return fmt.Sprintf("no node%s has %s free; nodes reserved for this app: %d", on, need, r.Count)
		}
		return fmt.Sprintf("no node%s has %s free for this app", on, need)
	case report.LocalityDelay:
		return fmt.Sprintf("it waits for a node near its data: it has passed up %d offers, and takes a farther node after %d", r.Count, r.CountLimit)
	case report.Label:
		return fmt.Sprintf("it asks for label %s, which no node in the cluster has", label)
	default:
		return "no limit holds it back; it waits for its turn at a node's heartbeat"
	}
}
