package jobs

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	// GiB is in MiB. It is also YARN's default minimum allocation, and the size of SLS's containers.
	GiB = 1024
	// MapPriority and ReducePriority are those of MapReduce's AM.
	MapPriority    = 20
	ReducePriority = 10
	// SLSNodeMemory and SLSNodeVCores are what Hadoop's Scheduler Load Simulator gives a node that states no size.
	SLSNodeMemory = 10240
	SLSNodeVCores = 10
)

// Size is that of a container or a node.
func Size(memoryMiB, vcores int64) scenario.Resources {
	return scenario.Resources{"memory": {Value: memoryMiB}, "vcores": {Value: vcores}}
}

// CeilDiv divides, and rounds up.
func CeilDiv(a, b int64) int64 { return (a + b - 1) / b }

// Task is one entry of a trace that lists a job's tasks one by one.
type Task struct {
	// Kind is "map", "reduce", or the word that another kind of AM uses.
	Kind     string
	Size     scenario.Resources
	Priority int
	DelayMs  int64
	// Durations has one for each task. If there is more than one copy, the first is for all of them.
	Durations []scenario.Duration
	Copies    int
	// Host is /rack/name, or empty.
	Host   string
	Source scenario.Source
}

// Stages makes one stage of the tasks that ask for the same thing. The stage prefers the hosts
// of all its tasks. In a MapReduce job, the reduces follow all the maps.
func Stages(tasks []Task, isMapReduce bool) (stages []scenario.Stage) {
	var mapStages, kinds []string
	indexes, stagesOfKind := map[string]int{}, map[string]int{}
	for _, task := range tasks {
		if len(task.Durations) == 0 {
			continue
		}
		if isMapReduce && task.Kind == "reduce" {
			task.Priority = ReducePriority
		} else if isMapReduce {
			task.Priority = MapPriority
		}
		stage := scenario.Stage{
			Resources: task.Size,
			Priority:  task.Priority,
			Delay:     scenario.Duration(task.DelayMs),
			Source:    task.Source,
		}
		if task.Copies > 1 {
			stage.Count, stage.Duration = new(0), task.Durations[0]
		}
		key := fmt.Sprint(task.Kind, task.Size, task.Priority, task.DelayMs, int64(stage.Duration))
		i, exists := indexes[key]
		if !exists {
			stage.Name = task.Kind
			stagesOfKind[task.Kind]++
			if stagesOfKind[task.Kind] > 1 {
				stage.Name += "#" + strconv.Itoa(stagesOfKind[task.Kind])
			}
			if task.Kind != "reduce" {
				mapStages = append(mapStages, stage.Name)
			}
			i = len(stages)
			indexes[key] = i
			stages = append(stages, stage)
			kinds = append(kinds, task.Kind)
		}
		task.addTo(&stages[i])
	}
	for i := range stages {
		slices.Sort(stages[i].Hosts)
		stages[i].Hosts = slices.Compact(stages[i].Hosts)
		if isMapReduce && kinds[i] == "reduce" {
			stages[i].After = mapStages
		}
	}
	return stages
}

func (t *Task) addTo(stage *scenario.Stage) {
	if stage.Count != nil {
		*stage.Count += t.Copies
	} else {
		stage.Durations = append(stage.Durations, t.Durations...)
	}
	if t.Host != "" {
		stage.Hosts = append(stage.Hosts, path.Base(t.Host))
	}
}

// Hosts is the cluster that SLS makes of the hosts that a trace names.
type Hosts struct {
	Nodes []scenario.NodeGroup
	known map[string]bool
}

// Add takes /rack/name, or a name alone.
func (h *Hosts) Add(host string, at scenario.Source) {
	rack, name := path.Split(host)
	if h.known == nil {
		h.known = map[string]bool{"": true}
	}
	if !h.known[name] {
		h.known[name] = true
		rack = "/" + cmp.Or(strings.Trim(rack, "/"), "default-rack")
		h.Nodes = append(h.Nodes, scenario.NodeGroup{
			Name:      name,
			Rack:      rack,
			Resources: Size(SLSNodeMemory, SLSNodeVCores),
			Source:    at,
		})
	}
}
