package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// Preempter is a Scheduler that preempts for one app at a time.
type Preempter interface {
	// StarvedApp is the app for which the container is being preempted, or nil.
	StarvedApp(victim *cluster.Container) *cluster.App
}

// entitlement returns the amount that preemption measures a queue against, and the name of that amount.
func entitlement(s *sim.Sim, q *cluster.Queue, partition int) (amount resource.Vector, name string) {
	switch {
	case s.Hooks.HasShare():
		return s.Hooks.ShareOf(q, partition), "share"
	case s.Traits.Shares:
		return q.Usage[0].FairShare, "fair share"
	}
	return q.Usage[partition].Guaranteed, "guarantee"
}

// neediestQueue is the other leaf that lacks most of what it wants and is entitled to, or nil if none lacks any.
func neediestQueue(s *sim.Sim, victim *cluster.Container) (needy *cluster.Queue) {
	partition := victim.Node.Partition
	for i := 0; i < s.Scheduler().Counted() && needy == nil; i++ {
		var most int64
		s.Root.Walk(func(q *cluster.Queue) {
			usage := &q.Usage[partition]
			entitled, _ := entitlement(s, q, partition)
			lack := min(entitled[i]-usage.Used[i]+usage.Reserved[i], usage.Pending[i])
			if q.Leaf && q != victim.App.Queue && lack > most {
				needy, most = q, lack
			}
		})
	}
	return needy
}

// waitingFor returns the app that wants a victim's room, or nil. The CapacityScheduler preempts for a queue and not
// for an app. There it is the oldest app with an ask in the neediest queue, or else in the victim's own queue.
func waitingFor(s *sim.Sim, victim *cluster.Container) *cluster.App {
	preempter, ok := s.Scheduler().(Preempter)
	if ok {
		return preempter.StarvedApp(victim)
	}
	queue := neediestQueue(s, victim)
	if queue == nil {
		queue = victim.App.Queue
	}
	var first *cluster.App
	onPartition := func(ask *cluster.Ask) bool { return ask.Partition == victim.Node.Partition }
	for _, app := range s.Apps {
		if app != nil && app != victim.App && app.Queue == queue &&
			slices.ContainsFunc(app.Asks, onPartition) && (first == nil || app.ID < first.ID) {
			first = app
		}
	}
	return first
}

// describePreemption says what the victim's queue held and was entitled to, and the same of the queue that wanted the
// room.
func describePreemption(s *sim.Sim, c *cluster.Container) string {
	partition := c.Node.Partition
	describeUse := func(q *cluster.Queue) string {
		entitled, name := entitlement(s, q, partition)
		types := s.Spec.Types[:s.Scheduler().Counted()]
		if entitled[resource.VCores] == 0 {
			types = types[:1]
		}
		return fmt.Sprintf("%s held %s against its %s of %s", q.Path,
			types.Format(q.Usage[partition].Used), name, types.Format(entitled))
	}
	message := "it was preempted while " + describeUse(c.App.Queue)
	waiting := waitingFor(s, c)
	switch {
	case waiting == nil:
		return message
	case waiting.Queue == c.App.Queue:
		return message + ", and " + waiting.Spec.Name + " waited in the same queue"
	default:
		return message + ". " + waiting.Spec.Name + " waited, and its queue " + describeUse(waiting.Queue)
	}
}

// killWatchMs is how long the room of a preempted container is watched for its next holder.
const killWatchMs = 60_000

// kill is a preempted container whose room nobody has taken yet.
type kill struct {
	victim  *cluster.Container
	queue   *cluster.Queue
	waiting *cluster.App
	atMs    int64
	// cause is why the waiting app got nothing while the room was free. It is empty until that is known. limit is its
	// diagnosis, unless an earlier kill in vain already has one.
	cause report.ReasonCode
	limit *diagnosis.Diagnosis
}

// killWatch finds the preemptions whose room did not go to the app that waited for it.
type killWatch struct {
	isOn   bool
	open   []kill
	inVain *diagnosis.InVain
}

func (w *watchedApp) noteKill(c *cluster.Container) {
	waiting := waitingFor(w.sim, c)
	if waiting != nil && (c.App.Index == w.index || waiting.Index == w.index) {
		w.kills.open = append(w.kills.open, kill{victim: c, queue: c.App.Queue, waiting: waiting, atMs: w.sim.Now()})
	}
}

// KillsInVain implements diagnosis.WatchedApp.
func (w *watchedApp) KillsInVain() *diagnosis.InVain {
	watch := &w.kills
	watch.isOn = true
	for i := range watch.open {
		k := &watch.open[i]
		if k.cause != "" || len(k.waiting.Asks) == 0 {
			continue
		}
		if i > 0 && watch.open[i-1].waiting == k.waiting && watch.open[i-1].atMs == k.atMs {
			k.cause, k.limit = watch.open[i-1].cause, watch.open[i-1].limit
			continue
		}
		why := w.sim.Why(k.waiting)
		k.cause = why.Code
		if diagnosis.IsLimit(why.Code) && (watch.inVain == nil || watch.inVain.Limit == nil) {
			k.limit = diagnose(w.sim, k.waiting, why)
		}
	}
	watch.open = slices.DeleteFunc(watch.open, w.settleKill)
	return watch.inVain
}

// settleKill reports whether the kill needs no more watching. It was in vain if the waiting
// app has got nothing since, and the room went back to the victim's app or queue, or stays idle.
func (w *watchedApp) settleKill(k kill) bool {
	if len(k.waiting.Asks) == 0 {
		return true
	}
	isNew := func(c *cluster.Container) bool { return c.StartMs >= k.atMs }
	node, taker := k.victim.Node, ""
	var isInVain bool
	last := len(node.Containers) - 1
	switch {
	case w.sim.Now() > k.atMs+killWatchMs:
		// A reservation may yet gather more room.
		isInVain = diagnosis.IsLimit(k.cause) && (node.Reservation == nil || node.Reservation.App != k.waiting)
	case last >= 0 && isNew(node.Containers[last]):
		app := node.Containers[slices.IndexFunc(node.Containers, isNew)].App
		taker, isInVain = app.Spec.Name, app == k.victim.App || app.Queue == k.queue && k.waiting.Queue != k.queue
	case w.sim.Done():
		// More kills could have made up for a lack of room, had the run gone on.
		isInVain = diagnosis.IsLimit(k.cause) && k.cause != report.NoNodeFits && k.cause != report.ClusterFull
	default:
		return false
	}
	if isInVain && !slices.ContainsFunc(k.waiting.Containers, isNew) {
		w.kills.count(k, taker)
	}
	return true
}

// count adds a kill in vain. The message describes the first one that a limit caused, or else the first of all.
func (watch *killWatch) count(k kill, taker string) {
	if watch.inVain == nil {
		watch.inVain = &diagnosis.InVain{}
	}
	v := watch.inVain
	if v.Containers == 0 || v.Limit == nil && k.limit != nil {
		v.Waiting, v.Limit = k.waiting.Spec.Name, k.limit
		v.Reason = report.Reason{Code: report.NextHeartbeat, Message: "the scheduler served " + taker + " first"}
		if k.limit != nil {
			// The explanation may be the victim's, in which "this app" is another.
			v.Reason = report.Reason{Code: k.cause, Message: strings.ReplaceAll(k.limit.Reason.Message, "this app", v.Waiting)}
		}
	}
	v.Containers++
	v.Message = fmt.Sprintf("Preemption killed %s in vain. %s waited for the room, and did not get it: %s.",
		textfmt.Count(v.Containers, "container"), v.Waiting, v.Reason.Message)
}
