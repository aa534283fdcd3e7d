package storm

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/known"
	"github.com/fairground-sim/fairground/core/scenario"
)

// maxAmount keeps every sum finite, and whole amounts exact.
const maxAmount = 1 << 40

// config is the cluster's properties, or a topology's over them. A value that
// cannot be read becomes an error, and its getter returns the fallback.
type config struct {
	own      map[string]scenario.Property
	under    *config
	findings *finding.List
	// asked holds the names that have been looked up, which are those that are modelled.
	asked map[string]bool
}

func newConfig(properties scenario.Config, under *config, findings *finding.List) *config {
	c := &config{own: map[string]scenario.Property{}, under: under, findings: findings, asked: map[string]bool{}}
	for _, p := range properties {
		c.own[p.Name] = p
	}
	return c
}

// lookup finds a property. One that is null hides the cluster's, and counts as found.
func (c *config) lookup(name string) (scenario.Property, bool) {
	c.asked[name] = true
	p, found := c.own[name]
	if found && !known.Reads(name) {
		c.findings.Errorf(p.Source, "internal", known.Unlisted, name)
	}
	if !found && c.under != nil {
		return c.under.lookup(name)
	}
	return p, found
}

func (c *config) get(name string) scenario.Property {
	p, _ := c.lookup(name)
	return p
}

func (c *config) has(name string) bool { return c.get(name).Value != nil }

func (c *config) refuse(p scenario.Property, wanted string) {
	switch text, isText := p.Value.(string); {
	case strings.Contains(text, "${"):
		c.findings.Errorf(p.Source, "placeholder", "%s is %.80q, which Flux fills in at submission; write the value in its place", p.Name, text)
	case isText:
		c.findings.Errorf(p.Source, "bad-value", "%s must be %s, not %.80q", p.Name, wanted, text)
	default:
		c.findings.Errorf(p.Source, "bad-value", "%s must be %s", p.Name, wanted)
	}
}

// parseNumber reads the spellings of YAML 1.1, which Storm follows: 10_000, 0x10 and octal 010 among them.
func parseNumber(value any) (float64, bool) {
	text, _ := value.(string)
	text = strings.ReplaceAll(strings.TrimSpace(text), "_", "")
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return float64(n), true
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil && !math.IsNaN(f)
}

func (c *config) amountOf(p scenario.Property, fallback float64) float64 {
	if f, ok := parseNumber(p.Value); ok && f >= 0 && f <= maxAmount {
		return f
	} else if p.Value != nil {
		c.refuse(p, "a number from 0 to 2^40, with no unit")
	}
	return fallback
}

func (c *config) amount(name string, fallback float64) float64 {
	return c.amountOf(c.get(name), fallback)
}

func (c *config) positive(name string, fallback float64) float64 {
	if f := c.amount(name, fallback); f > 0 {
		return f
	}
	c.refuse(c.get(name), "above 0")
	return fallback
}

func (c *config) wholeOf(p scenario.Property, fallback, least int) int {
	if f, ok := parseNumber(p.Value); ok && f == math.Trunc(f) && f >= float64(least) && f <= math.MaxInt32 {
		return int(f)
	} else if p.Value != nil {
		c.refuse(p, "a whole number from "+strconv.Itoa(least)+" up, of at most 32 bits")
	}
	return fallback
}

func (c *config) whole(name string, fallback, least int) int {
	return c.wholeOf(c.get(name), fallback, least)
}

func (c *config) flag(name string) bool {
	switch strings.ToLower(c.text(name, "false")) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		c.refuse(c.get(name), "true or false")
	}
	return false
}

func (c *config) textOf(p scenario.Property, fallback string) string {
	if text, ok := p.Value.(string); ok && !strings.Contains(text, "${") {
		return strings.TrimSpace(text)
	} else if p.Value != nil {
		c.refuse(p, "a single value")
	}
	return fallback
}

func (c *config) text(name, fallback string) string { return c.textOf(c.get(name), fallback) }

// items returns a list's entries, each as a property that a message can name.
func (c *config) items(p scenario.Property) []scenario.Property {
	list, ok := p.Value.([]any)
	if !ok && p.Value != nil {
		c.refuse(p, "a list")
	}
	items := make([]scenario.Property, len(list))
	for i, value := range list {
		items[i] = scenario.Property{Name: "an entry of " + p.Name, Value: value, Source: p.Source}
	}
	return items
}

func (c *config) texts(p scenario.Property) (texts []string) {
	for _, item := range c.items(p) {
		texts = append(texts, c.textOf(item, ""))
	}
	return texts
}

// field is one entry of a property that is a map.
type field struct {
	key string
	scenario.Property
}

// fields returns a map's entries, by key.
func (c *config) fields(p scenario.Property) (fields []field) {
	values, ok := p.Value.(map[string]any)
	if !ok && p.Value != nil {
		c.refuse(p, "a map of keys and values")
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		fields = append(fields, field{key, scenario.Property{Name: key + " in " + p.Name, Value: values[key], Source: p.Source}})
	}
	return fields
}

// amounts reads a map of resources, under Storm's own names.
func (c *config) amounts(p scenario.Property) map[string]float64 {
	amounts := map[string]float64{}
	for _, f := range c.fields(p) {
		amounts[resourceKey(f.key)] = c.amountOf(f.Property, 0)
	}
	return amounts
}

// resourceKey knows the properties that can stand for a resource in a map of them.
func resourceKey(name string) string {
	switch name {
	case "topology.component." + cpuKey, "supervisor.cpu.capacity":
		return cpuKey
	case "topology.component.resources." + onHeapKey:
		return onHeapKey
	case "topology.component.resources." + offHeapKey:
		return offHeapKey
	case "supervisor.memory.capacity.mb":
		return memoryKey
	}
	return name
}

// warnOfMisspellings reports the properties that are a slip away from one that is read.
func (c *config) warnOfMisspellings(read map[string]bool) {
	const slip = 2
	names := slices.Sorted(maps.Keys(read))
	for _, name := range slices.Sorted(maps.Keys(c.own)) {
		i := slices.IndexFunc(names, func(meant string) bool {
			return max(len(name)-len(meant), len(meant)-len(name)) <= slip && levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(meant)) <= slip
		})
		if i >= 0 && !read[name] {
			c.findings.Warnf(c.own[name].Source, "unknown-property", "Storm's scheduler does not read %s; did you mean %s?", name, names[i])
		}
	}
}
