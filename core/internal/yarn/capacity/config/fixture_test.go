package config

import (
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	halves   = "root.queues=a,b; root.a.capacity=50; root.b.capacity=50; "
	dominant = "resource-calculator=" + dominantCalculator + "; "
	vectors  = "legacy-queue-mode.enabled=false; " + dominant
)

// properties reads name=value pairs between semicolons, each on a line of its own.
// A name that does not start with yarn. gets the scheduler's prefix.
func properties(file, text string) (config scenario.Config) {
	for pair := range strings.SplitSeq(text, ";") {
		name, value, _ := strings.Cut(strings.TrimLeft(pair, " \n\t"), "=")
		if name == "" {
			continue
		}
		if !strings.HasPrefix(name, "yarn.") {
			name = prefix + name
		}
		config = append(config, scenario.Property{Name: name, Value: value, Source: scenario.Source{File: file, Line: len(config) + 1}})
	}
	return config
}

// start reads a configuration for a cluster that has the label gpu.
func start(text string) (*Tree, *props.Set) {
	p := props.New(properties("start.xml", text), &finding.List{})
	return New(p, yarn.ReadSettings(p, nil), []string{"", "gpu"}), p
}

// sized has 102,400 MB and 100 vcores on the default partition, and a tenth of that on gpu.
func sized(t *testing.T, text string) *Tree {
	t.Helper()
	tree, p := start(text)
	if tree == nil {
		t.Fatalf("refused: %v", p.Findings.All())
	}
	tree.Resize(resource.Vector{112_640, 110}, []resource.Vector{{102_400, 100}, {10_240, 10}})
	return tree
}

// occupied implements Load. It gives the id of the one app in each leaf that has any.
type occupied map[string]int

func (o occupied) Apps(path string) int   { return min(o[path], 1) }
func (o occupied) Oldest(path string) int { return o[path] }

func (occupied) Touched(string, int) bool { return false }

func create(t *testing.T, tree *Tree, path string, nowMs int64) *Queue {
	t.Helper()
	q, err := tree.Create(path, nowMs, func(*Queue) {})
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func guarantee(tree *Tree, name string) int64 { return tree.Find(name).Quotas[0].Min[resource.Memory] }
