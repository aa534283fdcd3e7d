package input

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/fairground-sim/fairground/core/scenario"
)

// The size that Hadoop's Scheduler Load Simulator gives a node that states none.
const slsMemory, slsVCores = 10240, 10

var slsNodesOpening = regexp.MustCompile(`^\{\s*"(rack"\s*:|nodes"\s*:\s*\[\s*\{[^{}]*"node"\s*:)`)

func isSLSNodes(body []byte) bool { return slsNodesOpening.Match(body[:min(len(body), 1000)]) }

// parseSLSNodes reads the simulator's nodes file: one JSON object after another, each a rack.
func (l *loader) parseSLSNodes(name string, text []byte) *scenario.Scenario {
	sc, r := &scenario.Scenario{Labels: map[string]scenario.Label{}}, l.newReplyReader(name, text)
	for len(bytes.TrimLeft(text[r.counted:], " \t\n")) > 0 && !l.findings.Full() {
		rack, err := r.value(0, true)
		if errors.Is(err, io.EOF) || err == nil && rack == nil {
			err = errors.New("its brackets do not pair")
		}
		if err != nil {
			l.findings.Errorf(r.at, "syntax", "this SLS nodes file cannot be read as JSON: %v", err)
			return nil
		}
		for _, node := range (*reply)(rack).all("nodes") {
			group := l.slsNode(node, sc.Labels)
			group.Rack = "/" + strings.TrimPrefix(cmp.Or((*reply)(rack).text("rack"), "default-rack"), "/")
			sc.Nodes = append(sc.Nodes, group)
		}
	}
	return sc
}

func (l *loader) slsNode(node *reply, labels map[string]scenario.Label) scenario.NodeGroup {
	amount := func(key string, usual int64) scenario.Quantity {
		if node.get(key) == nil {
			return scenario.Quantity{Value: usual}
		} else if node.number(key) < 1 {
			l.findings.Errorf(node.get(key).Source, "bad-value", "%s must be a number above 0, not %s", key, quoted(node.text(key)))
		}
		return scenario.Quantity{Value: int64(node.number(key))}
	}
	group := scenario.NodeGroup{
		Name: node.text("node"), Source: node.Source,
		Resources: scenario.Resources{"memory": amount("memory-mb", slsMemory), "vcores": amount("vcores", slsVCores)},
	}
	if group.Name == "" {
		group.Name = "unnamed"
		l.findings.Warnf(node.Source, "missing-key", `this entry has no "node", and counts as a node named %s`, group.Name)
	}
	first, _, several := strings.Cut(node.text("labels"), ",")
	label, property, _ := strings.Cut(first, "(")
	if group.Label = strings.TrimSpace(label); several {
		l.findings.Warnf(node.get("labels").Source, "ignored-label", "a node is in one partition, so %s has only the label %s", quoted(group.Name), quoted(group.Label))
	}
	if strings.EqualFold(strings.ReplaceAll(property, " ", ""), "exclusive=false)") {
		labels[group.Label] = scenario.Label{Exclusive: new(false)}
	}
	return group
}
