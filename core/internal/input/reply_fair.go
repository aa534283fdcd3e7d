package input

import (
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/scenario"
)

// fairInfo turns the FairScheduler's answer of /ws/v1/cluster/scheduler back into
// an allocation file, in which each value stands on its line of the answer.
type fairInfo struct {
	out  strings.Builder
	line int
}

func (l *loader) parseFairInfo(root *reply) *scenario.Scenario {
	f := &fairInfo{line: 1}
	f.out.WriteString("<allocations>")
	f.queue(root, "root", 1)
	f.out.WriteString("</allocations>")
	l.findings.Warnf(root.Source, "partial-config", "/scheduler does not tell weights, which are worked back from the steady fair shares, nor maxAMShare, "+
		"ACLs, placement rules, users' limits or preemption, for which Hadoop's defaults stand in; the allocation file has them")
	return &scenario.Scenario{Scheduler: scenario.Fair, Allocations: &scenario.Allocations{XML: f.out.String(), Source: scenario.Source{File: root.Source.File, Line: 1}}}
}

func (f *fairInfo) write(at *reply, format, text string) {
	for ; at != nil && f.line < at.Source.Line; f.line++ {
		f.out.WriteByte('\n')
	}
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder cannot fail
	fmt.Fprintf(&f.out, format, escaped.String())
}

func (f *fairInfo) queue(q *reply, name string, weight float64) {
	if f.write(q, `<queue name="%s"`, name); q.get("childQueues") != nil {
		f.out.WriteString(` type="parent"`)
	}
	f.write(q, "><weight>%s</weight>", strconv.FormatFloat(weight, 'f', -1, 32))
	for _, field := range q.Items {
		value := (*reply)(field)
		switch field.Key {
		case "maxApps":
			if value.number() != math.MaxInt32 {
				f.write(value, "<maxRunningApps>%s</maxRunningApps>", value.text())
			}
		case "minResources":
			f.write(value, "<minResources>%s</minResources>", spelled(value.resources()))
		case "maxResources":
			// The answer cuts a maximum down to the cluster, which must not limit a larger one.
			if maximum := spelled(value.resources()); maximum != spelled(q.get("clusterResources").resources()) {
				f.write(value, "<maxResources>%s</maxResources>", maximum)
			}
		case "maxContainerAllocation":
			f.write(value, "<maxContainerAllocation>%s</maxContainerAllocation>", spelled(value.resources()))
		case "schedulingPolicy":
			f.write(value, "<schedulingPolicy>%s</schedulingPolicy>", value.text())
		case "preemptable":
			f.write(value, "<allowPreemptionFrom>%s</allowPreemptionFrom>", value.text())
		}
	}
	f.children(q)
	f.out.WriteString("</queue>")
}

// children gives the child with the largest steady share a weight of 1.
func (f *fairInfo) children(q *reply) {
	var children []*reply
	for _, list := range q.all("childQueues") {
		// Before Hadoop 2.8 each child was a childQueues of its own.
		if children = append(children, list.all("queue")...); list.get("queueName") != nil {
			children = append(children, list)
		}
	}
	most := 0.0
	for _, child := range children {
		most = max(most, child.number("steadyFairResources", "memory"))
	}
	for _, child := range children {
		path, weight := child.text("queueName"), 1.0
		if most > 0 {
			weight = child.number("steadyFairResources", "memory") / most
		}
		f.queue(child, path[strings.LastIndexByte(path, '.')+1:], weight)
	}
}

// spelled writes amounts as an allocation file does.
func spelled(amounts scenario.Resources) string {
	return strings.Replace(strings.Trim(bracketed(amounts), "[]"), "memory", "memory-mb", 1)
}
