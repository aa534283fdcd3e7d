package generate

import (
	"maps"
	"strings"

	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
)

func (b *builder) refresh(at spec.Duration, config spec.Config) {
	b.event(spec.Event{At: at, Refresh: &spec.Refresh{Config: config}})
}

// changes returns what some edits would do to the configuration, and leaves the scenario as it was.
func (b *builder) changes(edits ...func(*builder)) spec.Config {
	before, on := b.Scenario, b.on
	trial := *before
	trial.Config, trial.Apps = maps.Clone(before.Config), before.Clone().Apps
	b.Scenario, b.on = &trial, true
	for _, edit := range edits {
		edit(b)
	}
	b.Scenario, b.on = before, on
	changed := spec.Config{}
	for name := range before.Config {
		changed[name] = nil
	}
	maps.Copy(changed, trial.Config)
	maps.DeleteFunc(changed, func(name string, value any) bool { return before.Config[name] == value })
	return changed
}

// redrawCapacities draws new capacities for the queues, in the mode that they have.
func redrawCapacities(b *builder) {
	switch {
	case b.has("weights"):
		weights(b)
	case b.has("absolute"):
		absolute(b)
	case b.has("capacity-vectors"):
		capacityVectors(b)
	default:
		for _, parent := range b.parents() {
			for i, percent := range b.split(len(parent.children)) {
				b.set(parent.children[i].key("capacity"), percent)
			}
		}
	}
}

func (b *builder) settingEdits() []func(*builder) {
	return some(b, 20, []func(*builder){
		redrawCapacities, redrawCapacities, maximumCapacity, amPercent, userLimitFactor, minimumUserLimit, fairOrdering, queuePriority,
		queueParallelApps, offswitchAssignments, localityDelay, maximumApplications, userWeights,
	})
}

func refreshSettings(b *builder) {
	for range b.between(1, 2) {
		b.refresh(b.moment(2, 35), b.changes(b.settingEdits()...))
	}
}

// refreshQueues replaces a leaf: it is stopped, and later its capacity goes to a new queue or to new children.
func refreshQueues(b *builder) {
	old, at := pick(b, b.leaves()...), b.moment(1, 10)
	b.refresh(at, spec.Config{old.key("state"): "STOPPED"})
	fresh := old.parent.path + ".fresh"
	change := b.changes(func(b *builder) {
		if b.chance(30) {
			fresh = old.path + ".fresh"
			b.set(old.key("queues"), "fresh")
			b.set(old.key("state"), "RUNNING")
			b.set(capacity+fresh+".capacity", 100)
			return
		}
		for name, value := range maps.Clone(b.Config) {
			if property, ok := strings.CutPrefix(name, old.key("")); ok {
				b.set(capacity+fresh+"."+property, value)
			}
		}
		b.set(old.parent.key("queues"), strings.Replace(childNames(old.parent), old.name, "fresh", 1))
	})
	at += b.moment(1, 10)
	b.refresh(at, change)
	for _, app := range some(b, 25, b.apps()) {
		app.Queue, app.Submit = fresh, app.Submit+at
	}
}

// refusedRefresh adds a fault to a refresh that would have mattered. With the feature off, the refresh is taken.
func refusedRefresh(b *builder) {
	change := b.changes(append(b.settingEdits(), redrawCapacities, amPercent, userLimitFactor)...)
	leaf := pick(b, b.leaves()...)
	fault := pick(b, [2]string{leaf.key("capacity"), "140"}, [2]string{leaf.key("ordering-policy"), "lottery"},
		[2]string{leaf.key("maximum-allocation-mb"), "1000000"}, [2]string{leaf.key("queues"), "sub"}, [2]string{leaf.key("state"), "PAUSED"})
	if b.on {
		change[fault[0]] = fault[1]
	}
	b.Events = append(b.Events, spec.Event{At: b.moment(2, 25), Refresh: &spec.Refresh{Config: change}})
}
