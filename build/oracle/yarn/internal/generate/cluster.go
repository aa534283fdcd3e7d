package generate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

const gpu = "yarn.io/gpu"

// addCluster lays out the nodes, the queue tree and apps that ask for more than there is.
func (d *draft) addCluster() {
	alike := d.chance(40)
	size := d.nodeSize()
	for i := range d.between(2, 7) {
		d.Nodes = append(d.Nodes, spec.Node{Name: fmt.Sprint("n", i), Resources: spec.Resources{"memory": size[0], "vcores": size[1]}})
		if !alike {
			size = d.nodeSize()
		}
	}
	d.addChildren(d.root, []string{"etl", "bi", "default", "ml"}[:d.between(2, 4)])
	for _, q := range d.root.children {
		if q.name != "default" && d.chance(30) {
			d.addChildren(q, []string{q.name + "1", q.name + "2", q.name + "3"}[:d.between(1, 3)])
		}
	}
	for _, q := range d.leaves() {
		if q.parent != d.root && d.chance(10) {
			d.addChildren(q, []string{q.name + "x", q.name + "y"})
		}
	}
	leaves := some(d, 75, d.leaves())
	for i := range d.between(4, 12) {
		leaf := pick(d, leaves...)
		d.Apps = append(d.Apps, d.newApp(fmt.Sprint("app", i), leaf))
	}
	if d.chance(30) {
		d.addDemand()
	}
}

func (d *draft) nodeSize() [2]int {
	return [2]int{pick(d, 4096, 6144, 8192, 8192, 10000, 12288, 16384), pick(d, 4, 6, 8, 8, 16)}
}

func (d *draft) addChildren(parent *queue, names []string) {
	d.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for i, percent := range d.split(len(names)) {
		parent.add(names[i]).percent = percent
	}
}

func (d *draft) newApp(name string, leaf *queue) spec.App {
	app := spec.App{Name: name, User: pick(d, users[:3]...), Queue: leaf.path, Submit: d.moment(0, pick(d, 5, 30))}
	if d.chance(25) && (d.Scheduler != "fair" || leaf.parent == d.root) {
		app.Queue = leaf.name
	}
	if d.chance(25) {
		app.AM = spec.Resources{"memory": pick(d, 512, 1536, 2048), "vcores": pick(d, 1, 1, 2)}
	}
	for i := range pick(d, 1, 1, 2, 2, 3) {
		stage := spec.Stage{
			Name: fmt.Sprint("s", i), Count: d.between(1, pick(d, 5, 14)), Duration: d.moment(1, pick(d, 8, 25)),
			Resources: spec.Resources{"memory": pick(d, 500, 1024, 1024, 1500, 2048, 2048), "vcores": pick(d, 1, 1, 1, 2, 3)},
		}
		if i > 0 && d.chance(50) {
			stage.After = app.Tasks[i-1].Name
		}
		app.Tasks = append(app.Tasks, stage)
	}
	return app
}

// addDemand makes the apps ask for much more, so that the cluster fills and their order matters.
func (d *draft) addDemand() {
	for _, app := range d.apps() {
		app.Tasks[0].Count += d.between(4, 16)
	}
}

// gather sends most apps to the first one's queue.
func (d *draft) gather() {
	for _, app := range some(d, 70, d.apps()) {
		app.Queue = d.Apps[0].Queue
	}
}

func (d *draft) leavesBySize() []*queue {
	return slices.SortedStableFunc(slices.Values(d.leaves()), func(a, b *queue) int { return cmp.Compare(a.fraction(), b.fraction()) })
}

// addHogs has one or two apps fill the cluster with long tasks before the others come, mostly to other queues.
func (d *draft) addHogs() {
	hogs := d.between(1, 2)
	for i, app := range d.apps() {
		first := &app.Tasks[0]
		if i < hogs {
			app.Submit = d.moment(0, 2)
			if d.chance(70) {
				app.User, app.Queue = "hog", d.leavesBySize()[0].path
			}
			first.Count, first.Duration = d.between(40, 100), pick(d, spec.Forever, d.moment(70, 110))
			continue
		}
		app.Queue = pick(d, d.leaves()...).path
		app.Submit += d.moment(8, 16)
		first.Count, first.Duration = first.Count+d.between(0, 8), first.Duration+d.moment(0, 40)
		// An app whose AM is still waiting asks for little, and so claims little.
		if d.chance(40) {
			app.AM = "none"
		}
	}
}

// addGroups gives the users groups, some of which are also the names of queues.
func (d *draft) addGroups() {
	d.Users = map[string]spec.User{
		"ana": {Groups: []string{"etl", "staff"}},
		"bo":  {Groups: []string{"staff", "bi", "ml"}},
		"cy":  {Groups: []string{"bi"}},
	}
	for _, app := range some(d, 10, d.apps()) {
		app.User = users[3]
	}
}

func (d *draft) acl() string {
	return pick(d, "ana", "ana,bo", "cy staff", " etl", " bi,ml", "bo, cy", "*", " ", "di.e bi")
}

func (d *draft) addRacks() {
	for i := range d.Nodes {
		d.Nodes[i].Rack = pick(d, "/r0", "/r1", "/r2")
	}
}
