package generate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

const gpu = "yarn.io/gpu"

// addCluster lays out the nodes, the queue tree and apps that ask for more than there is.
func (b *builder) addCluster() {
	alike := b.chance(40)
	size := b.nodeSize()
	for i := range b.between(2, 7) {
		b.Nodes = append(b.Nodes, spec.Node{Name: fmt.Sprint("n", i), Resources: spec.Resources{"memory": size[0], "vcores": size[1]}})
		if !alike {
			size = b.nodeSize()
		}
	}
	b.addChildren(b.root, []string{"etl", "bi", "default", "ml"}[:b.between(2, 4)])
	for _, q := range b.root.children {
		if q.name != "default" && b.chance(30) {
			b.addChildren(q, []string{q.name + "1", q.name + "2", q.name + "3"}[:b.between(1, 3)])
		}
	}
	for _, q := range b.leaves() {
		if q.parent != b.root && b.chance(10) {
			b.addChildren(q, []string{q.name + "x", q.name + "y"})
		}
	}
	leaves := some(b, 75, b.leaves())
	for i := range b.between(4, 12) {
		leaf := pick(b, leaves...)
		b.Apps = append(b.Apps, b.newApp(fmt.Sprint("app", i), leaf))
	}
	if b.chance(30) {
		b.addDemand()
	}
}

func (b *builder) nodeSize() [2]int {
	return [2]int{pick(b, 4096, 6144, 8192, 8192, 10000, 12288, 16384), pick(b, 4, 6, 8, 8, 16)}
}

func (b *builder) addChildren(parent *queue, names []string) {
	b.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for i, percent := range b.split(len(names)) {
		parent.add(names[i]).percent = percent
	}
}

func (b *builder) newApp(name string, leaf *queue) spec.App {
	app := spec.App{Name: name, User: pick(b, users[:3]...), Queue: leaf.path, Submit: b.moment(0, pick(b, 5, 30))}
	if b.chance(25) && (b.Scheduler != "fair" || leaf.parent == b.root) {
		app.Queue = leaf.name
	}
	if b.chance(25) {
		app.AM = spec.Resources{"memory": pick(b, 512, 1536, 2048), "vcores": pick(b, 1, 1, 2)}
	}
	for i := range pick(b, 1, 1, 2, 2, 3) {
		stage := spec.Stage{
			Name: fmt.Sprint("s", i), Count: b.between(1, pick(b, 5, 14)), Duration: b.moment(1, pick(b, 8, 25)),
			Resources: spec.Resources{"memory": pick(b, 500, 1024, 1024, 1500, 2048, 2048), "vcores": pick(b, 1, 1, 1, 2, 3)},
		}
		if i > 0 && b.chance(50) {
			stage.After = app.Tasks[i-1].Name
		}
		app.Tasks = append(app.Tasks, stage)
	}
	return app
}

// addDemand makes the apps ask for much more, so that the cluster fills and their order matters.
func (b *builder) addDemand() {
	for _, app := range b.apps() {
		app.Tasks[0].Count += b.between(4, 16)
	}
}

// shareOneQueue sends most apps to the first one's queue.
func (b *builder) shareOneQueue() {
	for _, app := range some(b, 70, b.apps()) {
		app.Queue = b.Apps[0].Queue
	}
}

func (b *builder) leavesBySize() []*queue {
	return slices.SortedStableFunc(slices.Values(b.leaves()), func(x, y *queue) int { return cmp.Compare(x.fraction(), y.fraction()) })
}

// addBorrowers has one or two apps fill the cluster with long tasks before the others come, mostly to other queues.
func (b *builder) addBorrowers() {
	borrowers := b.between(1, 2)
	for i, app := range b.apps() {
		first := &app.Tasks[0]
		if i < borrowers {
			app.Submit = b.moment(0, 2)
			if b.chance(70) {
				app.User, app.Queue = "hog", b.leavesBySize()[0].path
			}
			first.Count, first.Duration = b.between(40, 100), pick(b, spec.Forever, b.moment(70, 110))
			continue
		}
		app.Queue = pick(b, b.leaves()...).path
		app.Submit += b.moment(8, 16)
		first.Count, first.Duration = first.Count+b.between(0, 8), first.Duration+b.moment(0, 40)
		// An app whose AM is still waiting asks for little, and so claims little.
		if b.chance(40) {
			app.AM = "none"
		}
	}
}

// addGroups gives the users groups, some of which are also the names of queues.
func (b *builder) addGroups() {
	b.Users = map[string]spec.User{
		"ana": {Groups: []string{"etl", "staff"}},
		"bo":  {Groups: []string{"staff", "bi", "ml"}},
		"cy":  {Groups: []string{"bi"}},
	}
	for _, app := range some(b, 10, b.apps()) {
		app.User = users[3]
	}
}

func (b *builder) acl() string {
	return pick(b, "ana", "ana,bo", "cy staff", " etl", " bi,ml", "bo, cy", "*", " ", "di.e bi")
}

func (b *builder) addRacks() {
	for i := range b.Nodes {
		b.Nodes[i].Rack = pick(b, "/r0", "/r1", "/r2")
	}
}
