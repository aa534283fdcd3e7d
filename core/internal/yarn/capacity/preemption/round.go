package preemption

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
)

// round is one look at the cluster.
type round struct {
	sim       *sim.Sim
	tree      *config.Tree
	scheduler Scheduler
	options   *Options
	// cluster compares amounts as shares of the whole cluster.
	cluster       gauge
	minAllocation resource.Vector

	root *branch
	// leaves are in the order of YARN's table of them, which decides who pays first.
	leaves  []*branch
	byBooks map[*cluster.Queue]*branch
	// needy lists, for each partition, the queues that wanted more than they were first assigned.
	needy [][]*stake

	// budget is what the round may still take.
	budget resource.Vector
	// lists has each selector's victims, and picked all of them.
	lists  []victimList
	picked map[*cluster.Container]bool
	// pickedAsReservation marks the victims that YARN still takes for reservations.
	pickedAsReservation map[*cluster.Container]bool
	// unreserve lists the reservations to end at once, with no wait.
	unreserve []*cluster.Container

	waitsOnTime bool
	// broken says that YARN's round would have ended in an exception.
	broken bool
}

type victimList struct {
	victims []*cluster.Container
	waitMs  int64
}

// branch is a queue, as it stood when the round began.
type branch struct {
	Queue
	conf     *config.Queue
	parent   *branch
	children []*branch
	// priority counts only under a parent that orders by it.
	priority int
	// stakes has one entry for each partition.
	stakes []stake
}

// stake is a queue's standing on one partition.
type stake struct {
	queue     *branch
	partition int

	guaranteed, max, used, killable resource.Vector
	demand, unreservedDemand        resource.Vector
	// Of what is used beyond the guarantee, untouchable lies in queues that cannot be preempted.
	untouchable, touchable resource.Vector

	// ideal is what the queue should hold, excess how far it is to shrink, and debt what it pays in this round.
	ideal, excess, debt resource.Vector
	isNeedy             bool

	// claims and users are set if the leaf's apps are weighed against each other.
	claims []*claim
	users  map[int]*claimant
}

func newRound(s *sim.Sim, tree *config.Tree, scheduler Scheduler, options *Options) *round {
	r := &round{
		sim: s, tree: tree, scheduler: scheduler, options: options,
		cluster: gauge{tree.Options.Calculator, s.Total}, minAllocation: tree.Settings.MinAllocation,
		byBooks: map[*cluster.Queue]*branch{}, needy: make([][]*stake, len(s.Partitions)),
		budget: yarn.Scale(&s.Total, float64(options.perRound)),
		picked: map[*cluster.Container]bool{}, pickedAsReservation: map[*cluster.Container]bool{},
	}
	r.root, r.leaves = r.survey(tree.Root, nil)
	return r
}

func (r *round) survey(conf *config.Queue, parent *branch) (q *branch, leaves []*branch) {
	q = &branch{Queue: r.scheduler.Queue(conf), conf: conf, parent: parent, stakes: make([]stake, len(conf.Quotas))}
	r.byBooks[q.Usage()] = q
	if parent != nil && parent.conf.ByPriority {
		q.priority = conf.Priority
	}
	for _, childConf := range conf.Children {
		child, below := r.survey(childConf, q)
		q.children, leaves = append(q.children, child), append(leaves, below...)
	}
	for partition := range q.stakes {
		r.surveyStake(q, partition)
	}
	// YARN takes a parent for a leaf while it waits for its first child from a leaf-queue-template.
	if conf.Leaf || conf.ManagesLeaves() && len(conf.Children) == 0 {
		return q, []*branch{q}
	}
	java.SortByHash(leaves, len(leaves), func(leaf *branch) int32 { return java.StringHash(leaf.conf.Path) })
	return q, leaves
}

func (r *round) surveyStake(q *branch, partition int) {
	quota, whole := &q.conf.Quotas[partition], gauge{r.cluster.calc, r.sim.Partitions[partition]}
	s := &q.stakes[partition]
	*s = stake{queue: q, partition: partition, guaranteed: quota.Min, max: quota.Max, used: q.Usage().Usage[partition].Used}
	if s.guaranteed.IsZero() {
		s.guaranteed = yarn.Scale(&whole.total, float64(quota.AbsoluteCapacity))
	}
	if r.sim.Hooks.HasShare() {
		s.guaranteed = r.sim.Hooks.ShareOf(q.Usage(), partition)
	}
	if s.max.IsZero() {
		if s.max = whole.total; !r.sim.Plan.Partitions[partition].Lends {
			s.max = yarn.Scale(&whole.total, float64(quota.AbsoluteMax))
		}
	}
	if r.options.Lazy {
		s.killable = q.Killable(partition)
	}
	extra := resource.Diff(s.used, s.guaranteed)
	if whole.above(resource.Vector{}, extra) {
		extra = resource.Vector{}
	}
	if q.conf.Leaf {
		if s.demand, s.unreservedDemand = q.Demand(partition); q.conf.NoPreemption {
			s.untouchable = extra
		} else {
			s.touchable = extra
		}
		return
	}
	for _, child := range q.children {
		below := &child.stakes[partition]
		s.demand.Add(&below.demand)
		s.unreservedDemand.Add(&below.unreservedDemand)
		s.touchable.Add(&below.touchable)
	}
	if whole.above(extra, s.touchable) {
		s.untouchable = resource.Diff(extra, s.touchable)
	}
	s.touchable = whole.lesser(s.touchable, extra)
}

// pickVictims runs the selectors in YARN's order. They share one budget.
func (r *round) pickVictims() {
	o := r.options
	run := func(enabled bool, waitMs int64, selector func()) {
		if enabled && !r.broken {
			r.lists = append(r.lists, victimList{waitMs: waitMs})
			selector()
		}
	}
	run(o.forPriority, o.waitMs, r.pickForPriority)
	run(o.forReservations, o.waitMs, r.pickForReservations)
	run(true, o.waitMs, func() { r.pickBetweenQueues(division{countReserved: o.countReserved}) })
	run(o.toBalance, o.balanceWaitMs, func() { r.pickBetweenQueues(division{beyondGuarantee: true}) })
	run(o.withinQueues, o.waitMs, r.pickWithinQueues)
}

func (r *round) pick(c *cluster.Container) {
	list := &r.lists[len(r.lists)-1]
	list.victims, r.picked[c] = append(list.victims, c), true
}

// stakeOf is the stake against which a container counts.
func (r *round) stakeOf(c *cluster.Container) *stake {
	return &r.byBooks[c.App.Queue].stakes[c.Node.Partition]
}

// inLabelOrder lists the partitions in the order of YARN's table of their labels.
func (r *round) inLabelOrder(keep func(partition int) bool) (partitions []int) {
	for partition := range r.sim.Partitions {
		if keep(partition) {
			partitions = append(partitions, partition)
		}
	}
	java.SortByHash(partitions, len(partitions), func(i int) int32 { return java.StringHash(r.sim.Plan.Partitions[i].Label) })
	return partitions
}

// inHashOrder arranges victims as YARN's table of attempts, and each one's table of containers, would.
func inHashOrder(victims []*cluster.Container) (ordered []*cluster.Container) {
	var apps []*cluster.App
	byApp := map[*cluster.App][]*cluster.Container{}
	for _, c := range victims {
		if byApp[c.App] == nil {
			apps = append(apps, c.App)
		}
		byApp[c.App] = append(byApp[c.App], c)
	}
	java.SortByHash(apps, len(apps), (*cluster.App).AttemptHash)
	for _, app := range apps {
		java.SortByHash(byApp[app], len(byApp[app]), (*cluster.Container).Hash)
		ordered = append(ordered, byApp[app]...)
	}
	return ordered
}

// leastUrgentFirst lists an app's containers by their stage's priority, and then newest first.
func leastUrgentFirst(app *cluster.App) []*cluster.Container {
	return slices.SortedFunc(slices.Values(app.Containers), func(a, b *cluster.Container) int {
		if a.Ask != b.Ask {
			return cluster.CompareAsks(b.Ask, a.Ask)
		}
		return cluster.CompareContainers(b, a)
	})
}
