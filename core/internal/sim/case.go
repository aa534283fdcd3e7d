package sim

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/account"
	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Accountant is a Scheduler that can work out one of its own refusals. It changes nothing.
type Accountant interface{ Account(c *Case) }

// Case is a refusal to be worked out. One that ended an app has only its Code and Text.
type Case struct {
	account.Account
	App *App
	Why Refusal
	// Queue is the app's path or, if it was rejected, what it asked for.
	Queue string
	User  *workload.User
	sim   *Sim
}

// Scheduler is the one that is attached.
func (s *Sim) Scheduler() Scheduler { return s.scheduler }

func (s *Sim) account(app *App, why Refusal) *account.Account {
	c := &Case{App: app, Why: why, Queue: app.queuePath, User: &s.Plan.Users[app.Spec.User], sim: s}
	c.Reason = *s.describe(&why)
	if accountant, ok := s.scheduler.(Accountant); ok {
		accountant.Account(c)
	}
	if app.Spec.Reservation != nil {
		s.plans.Account(c)
	}
	return &c.Account
}

// Format writes the resources that the refusing check counted.
func (c *Case) Format(v resource.Vector) string {
	return c.sim.Plan.Types[:max(c.Why.Counted, 1)].Format(v)
}

// Overflows adds the comparison that a check made of Held, Need and Limit, in the first resource that is over.
func (c *Case) Overflows(limit string) {
	why := &c.Why
	for i, t := range c.sim.Plan.Types[:why.Counted] {
		if total := why.Held[i] + why.Need[i]; total > why.Limit[i] {
			c.Stepf("%s held + %s needed = %s, which is %s over %s of %s",
				t.Format(why.Held[i]), t.Format(why.Need[i]), t.Format(total), t.Format(total-why.Limit[i]), limit, t.Format(why.Limit[i]))
			return
		}
	}
	if why.Counted > 0 {
		c.Stepf("%s of %s − %s held leaves %s, but that is reserved or kept for other asks", limit, c.Format(why.Limit), c.Format(why.Held), c.Format(resource.Diff(why.Limit, why.Held)))
	}
}

// Fragments adds how the room on the partition's nodes is spread.
func (c *Case) Fragments() {
	var free, roomiest resource.Vector
	nodes, reserved, name := 0, 0, ""
	for _, node := range c.sim.Nodes {
		if !node.Present || node.Partition != c.Why.Partition {
			continue
		}
		free.Add(&node.Free)
		if nodes++; node.Reservation != nil && node.Reservation.App != c.App {
			reserved++
		} else if name == "" || node.Free[resource.Memory] > roomiest[resource.Memory] {
			roomiest, name = node.Free, node.Spec.Name
		}
	}
	if nodes > 0 {
		c.Stepf("the nodes have %s free between them; %d of %d are reserved for other apps", c.Format(free), reserved, nodes)
	}
	if name != "" {
		c.Stepf("the most memory is free on %s, which has %s; a container needs %s", name, c.Format(roomiest), c.Format(c.Why.Need))
	}
}

// LargestAsk is the most of each resource in any of the app's containers.
func (c *Case) LargestAsk() (largest resource.Vector) {
	if am := c.App.Spec.AM; am != nil {
		largest = am.Size
	}
	for i := range c.App.Spec.Stages {
		largest = resource.Max(largest, c.App.Spec.Stages[i].Size)
	}
	return largest
}

// Label is that of the refused ask or, for an app that has ended, the first that it names.
func (c *Case) Label() string {
	spec := c.App.Spec
	if c.App.Live() {
		return c.sim.Plan.Partitions[c.Why.Partition].Label
	}
	label := ""
	if spec.AM != nil {
		label = spec.AM.Label
	}
	for i := range spec.Stages {
		label = cmp.Or(label, spec.Stages[i].Label)
	}
	return cmp.Or(label, spec.Label)
}

// OfferNodes offers more nodes like the label's largest, or larger if the app needs that.
func (c *Case) OfferNodes(label string) {
	s, count := c.sim, 0
	model := workload.Node{Capacity: s.Largest}
	for _, node := range s.Plan.Nodes {
		if s.Plan.Partitions[node.Partition].Label != label {
			continue
		}
		if count++; count == 1 || node.Capacity[resource.Memory] > model.Capacity[resource.Memory] {
			model = node
		}
	}
	size := resource.Max(model.Capacity, resource.Max(c.LargestAsk(), c.Why.Need))
	group := scenario.NodeGroup{Rack: model.Rack, Label: label, Resources: scenario.Resources{}}
	for name, amount := range s.Plan.Types.Named(size) {
		group.Resources[name] = scenario.Quantity{Value: amount}
	}
	// An app that already runs could use any number of nodes, so it is offered no more than there are.
	most, described := max(count, 4), s.Plan.Types.Format(size)
	if c.App.firstTaskMs == Never {
		most *= 4
	}
	if label != "" {
		described += " with label " + label
	}
	c.Offer(account.MoreNodes(group, min(most, workload.MaxNodes-len(s.Plan.Nodes)), described))
}

// OfferQueue offers to submit the app to the leaf whose name is nearest to the one that it asked for.
// Failing that it offers a few, first those below the queue that it named.
func (c *Case) OfferQueue(leaves []string) {
	const most = 3
	spec := c.App.Spec
	leaves = slices.DeleteFunc(leaves, func(path string) bool { return path == c.Queue })
	var names, below, others []string
	for _, path := range leaves {
		if names = append(names, lastPart(path)); strings.Contains("."+path, "."+spec.Queue+".") {
			below = append(below, path)
		} else {
			others = append(others, path)
		}
	}
	offered := slices.Concat(below, others)
	if i := slices.Index(names, finding.Nearest(lastPart(spec.Queue), names)); i >= 0 && below == nil {
		offered = leaves[i : i+1]
	}
	setting := c.Cite(report.Setting{Name: "queue", Of: spec.Name, Value: spec.Queue, File: spec.Source.File, Line: spec.Source.Line})
	for _, to := range offered[:min(len(offered), most)] {
		c.Offer(account.Lever{Steps: 1, At: func(int) account.Change {
			return account.Change{Edits: []account.Edit{account.AppKey.Set(setting, to)}, Phrase: to + " as its queue"}
		}})
	}
}

func lastPart(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }
