package storm

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	defaultRack = "/default-rack"
	firstPort   = 6700
)

// supervisor is a node as it was described.
type supervisor struct {
	name, host, rack string
	hash             int32
	capacity         room
	// ports are in the order of Storm's set of them.
	ports []int
}

func (s *supervisor) slotHash(port int) int32 { return s.hash + 13*int32(port) }

// slotOrder is the order in which a search tries free ports, which is seldom their own.
func (s *supervisor) slotOrder(taken func(port int) bool) []int {
	prefix := java.StringHash(s.name + ":")
	byID := java.MapOrder(s.ports, java.DefaultCapacity, func(port int) int32 {
		hash := prefix
		for _, digit := range strconv.Itoa(port) {
			hash = 31*hash + digit
		}
		return hash
	})
	return java.MapOrder(slices.DeleteFunc(byID, taken), java.DefaultCapacity, s.slotHash)
}

// machine is what storm.yaml says of a supervisor, and so what a node has unless it says otherwise.
type machine struct {
	amounts map[string]float64
	ports   []int
}

func readMachine(c *config) machine {
	m := machine{amounts: map[string]float64{
		memoryKey: c.positive("supervisor.memory.capacity.mb", 4096), cpuKey: c.positive("supervisor.cpu.capacity", 400),
	}}
	maps.Copy(m.amounts, c.amounts(c.get("supervisor.resources.map")))
	ports := c.get("supervisor.slots.ports")
	for _, item := range c.items(ports) {
		m.ports = append(m.ports, c.wholeOf(item, len(m.ports)+firstPort, 1))
	}
	if ports.Value == nil {
		m.ports = []int{firstPort, firstPort + 1, firstPort + 2, firstPort + 3}
	} else if !distinctPorts(m.ports) {
		c.refuse(ports, "a list of at most "+strconv.Itoa(maxSlots)+" different ports")
	}
	return m
}

func distinctPorts(ports []int) bool {
	sorted := slices.Compact(slices.Sorted(slices.Values(ports)))
	return len(ports) == 0 || len(sorted) == len(ports) && len(ports) <= maxSlots && sorted[0] > 0
}

func (p *planner) addSupervisors(group scenario.NodeGroup) {
	if len(p.plan.supervisors)+valueOr(group.Count, 1) > workload.MaxNodes {
		p.findings.Errorf(group.Source, "limit", "with %q the cluster has more than %d nodes, which is the limit", group.Name, workload.MaxNodes)
		return
	}
	if group.Label != "" {
		p.findings.Errorf(group.Source, "wrong-scheduler", "Storm has no node labels; give %q a generic resource instead", group.Name)
	}
	if valueOr(group.Count, 1) == 0 {
		return
	}
	alike := supervisor{rack: cmp.Or(group.Rack, defaultRack), capacity: p.capacity(group), ports: p.ports(group)}
	for _, name := range copyNames(group.Name, group.Count) {
		s := alike
		s.name, s.host, s.hash = name, cmp.Or(group.Host, name), java.StringHash(name)
		if _, taken := p.nodes[name]; taken {
			p.findings.Errorf(group.Source, "duplicate-name", "two nodes are named %q", name)
			return
		}
		if rack, seen := p.racks[s.host]; seen && rack != s.rack {
			p.findings.Errorf(group.Source, "bad-value", "the host %q cannot be in both %s and %s", s.host, rack, s.rack)
		}
		p.nodes[name], p.racks[s.host] = len(p.plan.supervisors), s.rack
		p.plan.supervisors = append(p.plan.supervisors, &s)
	}
}

func (p *planner) capacity(group scenario.NodeGroup) room {
	amounts := maps.Clone(p.machine.amounts)
	for _, name := range slices.Sorted(maps.Keys(group.Resources)) {
		// Amounts with a unit are counted in thousandths, or in KiB, to keep their fractions.
		key, unit, parts := resourceKey(name), "m", 1000.0
		written := group.Resources[name]
		switch name {
		case "memory":
			key, unit, parts = memoryKey, "Ki", 1024
		case "cpu":
			key = cpuKey
		case "vcores":
			p.findings.Errorf(group.Source, "bad-resource", "node %q: Storm counts cpu, in points of which a core has 100; write cpu %d in place of vcores", group.Name, 100*written.Value)
		}
		if amounts[key] = float64(written.Value); written.Unit != "" {
			converted, err := resource.Convert(written.Value, written.Unit, unit)
			if amounts[key] = float64(converted) / parts; err != nil {
				p.findings.Errorf(group.Source, "bad-resource", "node %q: %s: %v", group.Name, name, err)
			}
		}
	}
	p.meetGenerics(amounts, group.Source)
	capacity := room{memory: p.amount("memory", amounts[memoryKey], group.Source), cpu: p.amount("cpu", amounts[cpuKey], group.Source)}
	for i, name := range p.plan.generics {
		capacity[firstGeneric+i] = p.amount(name, amounts[name], group.Source)
	}
	return capacity
}

// ports gives a number of slots the configured ports, and then those that follow them.
func (p *planner) ports(group scenario.NodeGroup) []int {
	ports := slices.Clone(p.machine.ports)
	switch slots := valueOr(group.Slots, len(ports)); {
	case group.Ports != nil:
		if ports = group.Ports; !distinctPorts(ports) || group.Slots != nil && slots != len(ports) {
			p.findings.Errorf(group.Source, "bad-value", "the ports of %q must be positive, different, at most %d, and as many as its slots", group.Name, maxSlots)
		}
	case slots < 0 || slots > maxSlots:
		p.findings.Errorf(group.Source, "limit", "%q has %d slots; a node has from 0 to %d", group.Name, slots, maxSlots)
	default:
		next := firstPort
		if len(ports) > 0 {
			next = slices.Max(ports) + 1
		}
		for ; len(ports) < slots; next++ {
			ports = append(ports, next)
		}
		ports = ports[:slots]
	}
	return java.MapOrder(ports, java.DefaultCapacity, func(port int) int32 { return int32(port) })
}
