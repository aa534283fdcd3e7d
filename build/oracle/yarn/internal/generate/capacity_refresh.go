package generate

import (
	"maps"
	"strings"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

func (d *draft) refresh(at spec.Duration, config spec.Config) {
	d.event(spec.Event{At: at, Refresh: &spec.Refresh{Config: config}})
}

// changes returns what some edits would do to the configuration, and leaves the scenario as it was.
func (d *draft) changes(edits ...func(*draft)) spec.Config {
	before, on := d.Scenario, d.on
	trial := *before
	trial.Config, trial.Apps = maps.Clone(before.Config), before.Clone().Apps
	d.Scenario, d.on = &trial, true
	for _, edit := range edits {
		edit(d)
	}
	d.Scenario, d.on = before, on
	changed := spec.Config{}
	for name := range before.Config {
		changed[name] = nil
	}
	maps.Copy(changed, trial.Config)
	maps.DeleteFunc(changed, func(name string, value any) bool { return before.Config[name] == value })
	return changed
}

// reshare deals the queues' capacities anew, in the form that they have.
func reshare(d *draft) {
	switch {
	case d.has("weights"):
		weights(d)
	case d.has("absolute"):
		absolute(d)
	case d.has("capacity-vectors"):
		capacityVectors(d)
	default:
		for _, parent := range d.parents() {
			for i, percent := range d.split(len(parent.children)) {
				d.set(parent.children[i].key("capacity"), percent)
			}
		}
	}
}

func (d *draft) settingEdits() []func(*draft) {
	return some(d, 20, []func(*draft){
		reshare, reshare, maximumCapacity, amPercent, userLimitFactor, minimumUserLimit, fairOrdering, queuePriority,
		queueParallelApps, offswitchAssignments, localityDelay, maximumApplications, userWeights,
	})
}

func refreshSettings(d *draft) {
	for range d.between(1, 2) {
		d.refresh(d.moment(2, 35), d.changes(d.settingEdits()...))
	}
}

// refreshQueues replaces a leaf: it is stopped, and later its capacity goes to a new queue or to new children.
func refreshQueues(d *draft) {
	old, at := pick(d, d.leaves()...), d.moment(1, 10)
	d.refresh(at, spec.Config{old.key("state"): "STOPPED"})
	fresh := old.parent.path + ".fresh"
	change := d.changes(func(d *draft) {
		if d.chance(30) {
			fresh = old.path + ".fresh"
			d.set(old.key("queues"), "fresh")
			d.set(old.key("state"), "RUNNING")
			d.set(capacity+fresh+".capacity", 100)
			return
		}
		for name, value := range maps.Clone(d.Config) {
			if property, ok := strings.CutPrefix(name, old.key("")); ok {
				d.set(capacity+fresh+"."+property, value)
			}
		}
		d.set(old.parent.key("queues"), strings.Replace(childNames(old.parent), old.name, "fresh", 1))
	})
	at += d.moment(1, 10)
	d.refresh(at, change)
	for _, app := range some(d, 25, d.apps()) {
		app.Queue, app.Submit = fresh, app.Submit+at
	}
}

// refusedRefresh spoils a refresh that would have mattered. Switched off, the refresh is taken.
func refusedRefresh(d *draft) {
	change := d.changes(append(d.settingEdits(), reshare, amPercent, userLimitFactor)...)
	leaf := pick(d, d.leaves()...)
	fault := pick(d, [2]string{leaf.key("capacity"), "140"}, [2]string{leaf.key("ordering-policy"), "lottery"},
		[2]string{leaf.key("maximum-allocation-mb"), "1000000"}, [2]string{leaf.key("queues"), "sub"}, [2]string{leaf.key("state"), "PAUSED"})
	if d.on {
		change[fault[0]] = fault[1]
	}
	d.Events = append(d.Events, spec.Event{At: d.moment(2, 25), Refresh: &spec.Refresh{Config: change}})
}
