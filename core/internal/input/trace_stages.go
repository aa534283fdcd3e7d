package input

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/scenario"
)

// listedTask is one entry of a trace that lists a job's tasks one by one.
type listedTask struct {
	// kind is "map", "reduce" or another AM's word.
	kind     string
	size     scenario.Resources
	priority int
	delayMs  int64
	// durations has one for each task or, with more than one copy, for all of them.
	durations []scenario.Duration
	copies    int
	// host is /rack/name, or nothing.
	host string
	at   scenario.Source
}

// gatherStages makes one stage of the tasks that ask for the same, which would
// rather run on any of their hosts. Under MapReduce, reduces follow all maps.
func gatherStages(tasks []listedTask, isMapReduce bool) (stages []scenario.Stage) {
	var maps, kinds []string
	index, ofKind := map[string]int{}, map[string]int{}
	for _, task := range tasks {
		if len(task.durations) == 0 {
			continue
		}
		if isMapReduce {
			if task.priority = mapPriority; task.kind == "reduce" {
				task.priority = reducePriority
			}
		}
		stage := scenario.Stage{Resources: task.size, Priority: task.priority, Delay: scenario.Duration(task.delayMs), Source: task.at}
		if task.copies > 1 {
			stage.Count, stage.Duration = new(0), task.durations[0]
		}
		key := fmt.Sprint(task.kind, task.size, task.priority, task.delayMs, int64(stage.Duration))
		i, known := index[key]
		if !known {
			if ofKind[task.kind]++; ofKind[task.kind] == 1 {
				stage.Name = task.kind
			} else {
				stage.Name = fmt.Sprintf("%s#%d", task.kind, ofKind[task.kind])
			}
			if task.kind != "reduce" {
				maps = append(maps, stage.Name)
			}
			i, index[key], stages, kinds = len(stages), len(stages), append(stages, stage), append(kinds, task.kind)
		}
		if into := &stages[i]; into.Count != nil {
			*into.Count += task.copies
		} else {
			into.Durations = append(into.Durations, task.durations...)
		}
		if task.host != "" {
			stages[i].Hosts = append(stages[i].Hosts, path.Base(task.host))
		}
	}
	for i := range stages {
		slices.Sort(stages[i].Hosts)
		if stages[i].Hosts = slices.Compact(stages[i].Hosts); isMapReduce && kinds[i] == "reduce" {
			stages[i].After = maps
		}
	}
	return stages
}

// hostList is the cluster that SLS makes of the hosts that a trace names.
type hostList struct {
	nodes []scenario.NodeGroup
	known map[string]bool
}

// add takes /rack/name, or a name alone.
func (h *hostList) add(host string, at scenario.Source) {
	rack, name := path.Split(host)
	if h.known == nil {
		h.known = map[string]bool{"": true}
	}
	if !h.known[name] {
		h.known[name] = true
		rack = "/" + cmp.Or(strings.Trim(rack, "/"), "default-rack")
		h.nodes = append(h.nodes, scenario.NodeGroup{Name: name, Rack: rack, Resources: containerSize(slsMemory, slsVCores), Source: at})
	}
}
