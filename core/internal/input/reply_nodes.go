package input

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/scenario"
)

// parseNodes reads /ws/v1/cluster/nodes. It keeps the nodes that can be given containers.
func (l *loader) parseNodes(list *reply) *scenario.Scenario {
	sc, nodes := &scenario.Scenario{}, list.all("node")
	onHost, leftOut := map[string]int{}, map[string]int{}
	for _, node := range nodes {
		if state := stateOf(node); state == "RUNNING" {
			onHost[node.text("nodeHostName")]++
		} else {
			leftOut[state]++
		}
	}
	for _, node := range nodes {
		if stateOf(node) != "RUNNING" {
			continue
		}
		group := scenario.NodeGroup{Name: node.text("nodeHostName"), Rack: node.text("rack"), Resources: l.nodeSize(node), Source: node.Source}
		if group.Name == "" || onHost[group.Name] > 1 {
			group.Name = node.text("id")
		}
		if group.Name == "" {
			l.findings.Errorf(node.Source, "missing-key", "this node has no id")
		}
		if labels := node.texts("nodeLabels"); len(labels) > 0 {
			group.Label = labels[0]
		}
		sc.Nodes = append(sc.Nodes, group)
	}
	if len(sc.Nodes) == 0 {
		sc.Nodes = unusableNodes(nodes)
	}
	l.warnOfNodes(list, nodes, leftOut)
	return sc
}

// unusableNodes describes a cluster in which no node is running. YARN still accepts apps there, and they wait.
func unusableNodes(nodes []*reply) (groups []scenario.NodeGroup) {
	for _, node := range nodes {
		name := cmp.Or(node.text("id"), node.text("nodeHostName"), "a node")
		groups = append(groups, scenario.NodeGroup{Name: name, Count: new(0), State: strings.ToLower(stateOf(node)), Source: node.Source})
	}
	return groups
}

func stateOf(node *reply) string { return strings.ToUpper(cmp.Or(node.text("state"), "RUNNING")) }

// nodeSize adds what is used to what is left, as only Hadoop 3.3 and later give the total.
func (l *loader) nodeSize(node *reply) scenario.Resources {
	size := node.get("totalResource").resources()
	if node.get("totalResource") == nil {
		size = node.get("availableResource").resources()
		for name, used := range node.get("usedResource").resources() {
			size[name] = scenario.Quantity{Value: size[name].Value + used.Value}
		}
		size["memory"] = scenario.Quantity{Value: int64(node.number("usedMemoryMB") + node.number("availMemoryMB"))}
		size["vcores"] = scenario.Quantity{Value: int64(node.number("usedVirtualCores") + node.number("availableVirtualCores"))}
	}
	for _, name := range slices.Sorted(maps.Keys(size)) {
		if amount := size[name].Value; amount < 0 || amount == 0 && (name == "memory" || name == "vcores") {
			l.findings.Errorf(node.Source, "bad-value", "the running node %s has no amount of %s above 0", quoted(node.text("id")), name)
		}
	}
	return size
}

func (l *loader) warnOfNodes(list *reply, nodes []*reply, leftOut map[string]int) {
	var states []string
	for _, state := range slices.Sorted(maps.Keys(leftOut)) {
		states = append(states, textfmt.Count(leftOut[state], strings.ToLower(state)+" node"))
	}
	if states != nil {
		l.findings.Warnf(list.Source, "nodes-left-out", "only running nodes take containers, which leaves out %s", textfmt.List(states))
	}
	if len(nodes) == 0 {
		l.findings.Warnf(list.Source, "nodes-left-out", "this answer lists no nodes")
	} else if gpus := nodes[0].get("availableGPUs"); gpus != nil {
		l.findings.Warnf(gpus.Source, "not-modelled", "availableGPUs comes from a patched Hadoop, and is not modelled; to count GPUs, list the nodes in a scenario with yarn.io/gpu")
	}
}
