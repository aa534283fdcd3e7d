package input

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/scenario"
)

// special decodes the types that have a spelling of their own, and reports whether into is one.
func (d decoder) special(n *yamltree.Node, into any, what string) bool {
	switch into := into.(type) {
	case *scenario.Duration:
		*into = d.duration(n, what)
	case *scenario.Date:
		*into = d.date(n, what)
	case *scenario.Resources:
		*into = d.resources(d.entries(n, what))
	case *scenario.AM:
		*into = d.master(n)
	case *scenario.Config:
		*into = d.config(n, what)
	case **yamltree.Node:
		*into = n
	case *scenario.Megabytes:
		*into = d.megabytes(n, what)
	case *scenario.Input:
		into.From = strings.TrimSpace(n.Text)
		return n.Kind == yamltree.Scalar
	case *scenario.Plugin:
		into.File, into.Source = strings.TrimSpace(n.Text), n.Source
		return n.Kind == yamltree.Scalar
	case *scenario.Allocations:
		n.TakeAllocations()
		into.XML, _ = d.text(n, what)
		into.Source = scenario.Source{File: n.Source.File, Line: n.TextLine}
	default:
		return false
	}
	return true
}

func (d decoder) duration(n *yamltree.Node, what string) scenario.Duration {
	text, ok := d.text(n, what)
	if n.Key == "duration" && strings.EqualFold(text, "forever") {
		return scenario.Forever
	}
	duration, err := ParseDuration(text)
	if ok && err != nil {
		d.findings.Errorf(n.Source, "bad-value", "%s: %v", what, err)
	}
	return duration
}

func (d decoder) resources(entries []*yamltree.Node) scenario.Resources {
	size := scenario.Resources{}
	for _, entry := range entries {
		entry.Take()
		if entry.Kind != yamltree.Scalar {
			d.findings.Errorf(entry.Source, "bad-value", "the resource %s needs an amount, after a colon and a space", quoted(entry.Key))
		} else if err := setAmount(size, entry.Key, entry.Text); err != nil {
			d.findings.Errorf(entry.Source, "bad-value", "%v", err)
		}
	}
	return size
}

// megabytes takes a fraction too, as Storm does.
func (d decoder) megabytes(n *yamltree.Node, what string) scenario.Megabytes {
	text, ok := d.text(n, what)
	if plain, err := strconv.ParseFloat(strings.TrimSpace(text), 64); !ok || err == nil && plain >= 0 && plain <= maxAmount {
		return scenario.Megabytes(plain)
	}
	amount, err := parseQuantity("memory", strings.TrimSpace(text))
	if err != nil {
		d.findings.Errorf(n.Source, "bad-value", "%s: %v", what, err)
		return 0
	}
	mebibytes, _ := resource.Standard()[resource.Memory].Amount(amount) // parseQuantity has tried it
	return scenario.Megabytes(mebibytes)
}

func (d decoder) master(n *yamltree.Node) (am scenario.AM) {
	if n.Kind != yamltree.Map {
		if am.Unmanaged = strings.EqualFold(n.Text, "none"); !am.Unmanaged {
			d.findings.Errorf(n.Source, "bad-value", "am must be none, or a size such as {memory: 2Gi, vcores: 1}")
		}
		return am
	}
	label := n.Get("label")
	if label != nil {
		decode(label, &am.Label, d.findings)
	}
	am.Resources = d.resources(slices.DeleteFunc(slices.Clone(n.Items), func(entry *yamltree.Node) bool { return entry == label }))
	return am
}

func (d decoder) config(n *yamltree.Node, what string) (config scenario.Config) {
	for _, entry := range d.entries(n, what) {
		entry.TakeProperty()
		value := entry.Plain()
		if bracketed, ok := bracketedResources(entry); ok {
			value = bracketed
		}
		config = append(config, scenario.Property{Name: strings.TrimSpace(entry.Key), Value: value, Source: entry.Source})
	}
	return config
}

// bracketedResources restores YARN's [memory=10240,vcores=12], which YAML takes for a list.
func bracketedResources(n *yamltree.Node) (string, bool) {
	amounts := make([]string, len(n.Items))
	for i, item := range n.Items {
		if amounts[i] = item.Text; !strings.Contains(item.Text, "=") {
			return "", false
		}
	}
	return "[" + strings.Join(amounts, ",") + "]", n.Kind == yamltree.List && len(amounts) > 0 && strings.HasPrefix(n.Key, "yarn.")
}
