package config

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/known"
	"github.com/fairground-sim/fairground/core/scenario"
)

// maxAmount keeps every sum finite, and every sum of whole amounts exact.
const maxAmount = 1 << 40

// properties is the cluster's configuration, or a topology's on top of it. A value
// that cannot be read becomes an error in findings, and its getter returns the fallback.
type properties struct {
	own map[string]scenario.Property
	// cluster is nil in the cluster's own properties.
	cluster  *properties
	findings *finding.List
	// read holds the names that have been looked up, which are those that Fairground models.
	read map[string]bool
}

func newProperties(written scenario.Config, cluster *properties, findings *finding.List) *properties {
	c := &properties{own: map[string]scenario.Property{}, cluster: cluster, findings: findings, read: map[string]bool{}}
	for _, p := range written {
		c.own[p.Name] = p
	}
	return c
}

// lookup finds a property. A topology's null value counts as found, and hides the cluster's value.
func (c *properties) lookup(name string) (scenario.Property, bool) {
	c.read[name] = true
	p, found := c.own[name]
	if found && !known.Reads(name) {
		c.findings.Errorf(p.Source, "internal", known.Unlisted, name)
	}
	if !found && c.cluster != nil {
		return c.cluster.lookup(name)
	}
	return p, found
}

func (c *properties) get(name string) scenario.Property {
	p, _ := c.lookup(name)
	return p
}

func (c *properties) has(name string) bool { return c.get(name).Value != nil }

// badValue reports that a property's value is not what is wanted.
func (c *properties) badValue(p scenario.Property, wanted string) {
	text, isText := p.Value.(string)
	switch {
	case strings.Contains(text, "${"):
		c.findings.Errorf(p.Source, "placeholder",
			"%s is %.80q, which Flux fills in at submission; write the value in its place", p.Name, text)
	case isText:
		c.findings.Errorf(p.Source, "bad-value", "%s must be %s, not %.80q", p.Name, wanted, text)
	default:
		c.findings.Errorf(p.Source, "bad-value", "%s must be %s", p.Name, wanted)
	}
}

// parseNumber reads numbers as YAML 1.1 spells them, which Storm follows: 10_000, 0x10 and octal 010.
func parseNumber(value any) (float64, bool) {
	text, _ := value.(string)
	text = strings.ReplaceAll(strings.TrimSpace(text), "_", "")
	n, err := strconv.ParseInt(text, 0, 64)
	if err == nil {
		return float64(n), true
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil && !math.IsNaN(f)
}

func (c *properties) amountOf(p scenario.Property, fallback float64) float64 {
	f, ok := parseNumber(p.Value)
	if ok && f >= 0 && f <= maxAmount {
		return f
	}
	if p.Value != nil {
		c.badValue(p, "a number from 0 to 2^40, with no unit")
	}
	return fallback
}

func (c *properties) amount(name string, fallback float64) float64 {
	return c.amountOf(c.get(name), fallback)
}

func (c *properties) positiveAmount(name string, fallback float64) float64 {
	f := c.amount(name, fallback)
	if f <= 0 {
		c.badValue(c.get(name), "above 0")
		return fallback
	}
	return f
}

func (c *properties) integerOf(p scenario.Property, fallback, least int) int {
	f, ok := parseNumber(p.Value)
	if ok && f == math.Trunc(f) && f >= float64(least) && f <= math.MaxInt32 {
		return int(f)
	}
	if p.Value != nil {
		c.badValue(p, "a whole number from "+strconv.Itoa(least)+" up, of at most 32 bits")
	}
	return fallback
}

func (c *properties) integer(name string, fallback, least int) int {
	return c.integerOf(c.get(name), fallback, least)
}

func (c *properties) boolean(name string) bool {
	switch strings.ToLower(c.text(name, "false")) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		c.badValue(c.get(name), "true or false")
	}
	return false
}

func (c *properties) textOf(p scenario.Property, fallback string) string {
	text, ok := p.Value.(string)
	if ok && !strings.Contains(text, "${") {
		return strings.TrimSpace(text)
	}
	if p.Value != nil {
		c.badValue(p, "a single value")
	}
	return fallback
}

func (c *properties) text(name, fallback string) string { return c.textOf(c.get(name), fallback) }

// items returns the entries of a list. Each is a property, so that a message can name it.
func (c *properties) items(p scenario.Property) []scenario.Property {
	list, ok := p.Value.([]any)
	if !ok && p.Value != nil {
		c.badValue(p, "a list")
	}
	items := make([]scenario.Property, len(list))
	for i, value := range list {
		items[i] = scenario.Property{Name: "an entry of " + p.Name, Value: value, Source: p.Source}
	}
	return items
}

func (c *properties) texts(p scenario.Property) (texts []string) {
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

// fields returns the entries of a map, sorted by key.
func (c *properties) fields(p scenario.Property) (fields []field) {
	values, ok := p.Value.(map[string]any)
	if !ok && p.Value != nil {
		c.badValue(p, "a map of keys and values")
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := scenario.Property{Name: key + " in " + p.Name, Value: values[key], Source: p.Source}
		fields = append(fields, field{key, value})
	}
	return fields
}

// resourceMap reads a map of resources, and normalizes their names.
func (c *properties) resourceMap(p scenario.Property) map[string]float64 {
	amounts := map[string]float64{}
	for _, f := range c.fields(p) {
		amounts[normalizeName(f.key)] = c.amountOf(f.Property, 0)
	}
	return amounts
}
