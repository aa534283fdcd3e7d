package input

import (
	"path"
	"slices"
	"strings"
)

// form is how a file of configuration is written.
type form int

const (
	// hadoopFile is Hadoop's XML, or a ResourceManager's reply that stands for such a file.
	hadoopFile form = iota + 1
	// properties is key=value text, or a map of YARN's properties.
	properties
	stormYAML
	allocationFile
	profilesFile
)

// kind is the file that a cluster has one of. A second file of a kind replaces the first.
type kind string

const (
	// overrides is any file that only adds to others.
	overrides         kind = ""
	yarnSite          kind = "yarn-site"
	resourceTypes     kind = "resource-types"
	capacityScheduler kind = "capacity-scheduler"
	fairScheduler     kind = "fair-scheduler"
	resourceProfiles  kind = "resource-profiles"
	stormDefaults     kind = "defaults"
	stormConfig       kind = "storm"
)

// hadoopKinds lists the files of properties in the order in which Hadoop loads them.
// The ResourceManager does not read the first four, so all others override them.
func hadoopKinds() []kind {
	return []kind{"hdfs-site", "hive-site", "mapred-site", "tez-site", "core-default", "yarn-default", "core-site", yarnSite, resourceTypes, capacityScheduler}
}

// order puts whole files before overrides. An allocation file keeps its place, as a scenario may hold one too.
func (k kind) order() int {
	whole := append(hadoopKinds(), stormDefaults, stormConfig, resourceProfiles)
	if i := slices.Index(whole, k); i >= 0 {
		return i
	}
	return len(whole)
}

// comesInParts reports whether a few settings on their own look the same as a whole file of this kind.
func (k kind) comesInParts() bool { return k == yarnSite || k == stormConfig }

func isNamedAsKind(each layer) bool { return nameHas(each.input, each.kind) }

func nameHas(in *input, k kind) bool { return strings.Contains(path.Base(in.Name), string(k)) }

func kindOf(in *input) kind {
	set := in.properties()
	_, listsQueues := set[capacityPrefix+"root.queues"]
	_, hasPools := set[userPoolsKey]
	switch {
	case in.form == allocationFile || in.form == hadoopFile && in.content.Allocations != nil:
		return fairScheduler
	case in.content.Nodes != nil:
		return overrides
	case in.form == profilesFile:
		return resourceProfiles
	case in.form == stormYAML && nameHas(in, stormDefaults):
		return stormDefaults
	case in.form == stormYAML && (!hasPools || len(set) > 1):
		return stormConfig
	case in.form == properties && listsQueues && givesEachQueueCapacity(in):
		return capacityScheduler
	case in.form == hadoopFile:
		return kindOfHadoopFile(in, listsQueues)
	}
	return overrides
}

// kindOfHadoopFile goes by a name that Hadoop knows, and else by the properties.
func kindOfHadoopFile(in *input, listsQueues bool) kind {
	for _, k := range hadoopKinds() {
		if nameHas(in, k) && (k != capacityScheduler || listsQueues || path.Base(in.Name) == "capacity-scheduler.xml") {
			return k
		}
	}
	var ofQueues, ofTypes, ofYARN int
	for _, p := range in.content.Config {
		switch {
		case strings.HasPrefix(p.Name, capacityPrefix):
			ofQueues++
		case strings.HasPrefix(p.Name, "yarn.resource-types"):
			ofTypes++
		case strings.HasPrefix(p.Name, "yarn."):
			ofYARN++
		}
	}
	switch {
	case listsQueues:
		return capacityScheduler
	case ofYARN > 0:
		return yarnSite
	case ofTypes > 0 && ofQueues == 0:
		return resourceTypes
	}
	return overrides
}

// givesEachQueueCapacity reports whether a file could start the CapacityScheduler alone.
func givesEachQueueCapacity(in *input) bool {
	set := in.properties()
	for name, p := range set {
		parent, isList := strings.CutSuffix(name, ".queues")
		children, _ := p.Value.(string)
		if !isList {
			continue
		}
		for child := range strings.SplitSeq(children, ",") {
			if _, has := set[parent+"."+strings.TrimSpace(child)+".capacity"]; !has && strings.TrimSpace(child) != "" {
				return false
			}
		}
	}
	return true
}
