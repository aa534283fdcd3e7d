// Package decode fills Go values from a YAML tree, by their JSON tags. A field
// without omitempty is required, and a field named Source gets the entry's file and line.
// A library's decoder would stop at the first error, and would keep no lines.
package decode

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

type decoder struct{ findings *finding.List }

// Into decodes a node into what a pointer points to. Errors go to findings.
func Into(n *yamltree.Node, pointer any, findings *finding.List) {
	decoder{findings}.value(n, reflect.ValueOf(pointer).Elem(), cmp.Or(n.Key, "the file"))
}

// Entries returns those of a map. It reports an error for any other node.
func Entries(n *yamltree.Node, findings *finding.List) []*yamltree.Node {
	return decoder{findings}.entries(n, n.Key)
}

// Keys lists the keys that a file may use for a struct.
func Keys(t reflect.Type) []string {
	keys, _ := keysByField(t)
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" })
}

// value decodes n. What is the name that messages give it.
func (d decoder) value(n *yamltree.Node, into reflect.Value, what string) {
	if into.Type() != reflect.TypeFor[*yamltree.Node]() {
		n.MarkUsed()
	}
	isAbsent := n.Kind == yamltree.Null && into.Kind() != reflect.Struct
	if isAbsent || d.findings.Full() || d.special(n, into.Addr().Interface(), what) {
		return
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.value(n, into.Elem(), what)
	case reflect.Struct:
		d.fields(n, into, what)
	case reflect.Slice:
		items := n.Items
		if n.Kind != yamltree.List {
			items = []*yamltree.Node{n} // One item needs no brackets.
		}
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
		for i, item := range items {
			d.value(item, into.Index(i), "an entry of "+what)
		}
	case reflect.Map:
		into.Set(reflect.MakeMap(into.Type()))
		for _, entry := range d.entries(n, what) {
			value := reflect.New(into.Type().Elem()).Elem()
			d.value(entry, value, entry.Key)
			into.SetMapIndex(reflect.ValueOf(entry.Key), value)
		}
	default:
		text, ok := d.text(n, what)
		if ok {
			d.scalar(text, into, n.Source, what)
		}
	}
}

func (d decoder) entries(n *yamltree.Node, what string) []*yamltree.Node {
	if n.Kind == yamltree.Map || n.Kind == yamltree.Null {
		return n.Items
	}
	n.MarkUnused()
	d.findings.Errorf(n.Source, "bad-value", "%s must be a map of keys and values, with a space after each colon", what)
	return nil
}

func (d decoder) text(n *yamltree.Node, what string) (string, bool) {
	if n.Kind != yamltree.Scalar {
		d.findings.Errorf(n.Source, "bad-value", "%s must be a single value", what)
	}
	return n.Text, n.Kind == yamltree.Scalar
}

func (d decoder) scalar(text string, into reflect.Value, at scenario.Source, what string) {
	trimmed, wanted := strings.TrimSpace(text), ""
	switch into.Kind() {
	case reflect.Bool:
		i := slices.Index([]string{"false", "true", "no", "yes", "off", "on"}, strings.ToLower(trimmed))
		into.SetBool(i%2 == 1)
		if i < 0 {
			wanted = "true or false"
		}
	case reflect.Int, reflect.Int64:
		bits := 64
		if into.Kind() == reflect.Int {
			bits = 32
		}
		n, err := strconv.ParseInt(strings.TrimSuffix(trimmed, ".0"), 10, bits)
		into.SetInt(n)
		if err != nil {
			wanted = "a whole number of at most " + strconv.Itoa(bits) + " bits"
		}
	case reflect.Float64:
		f, err := strconv.ParseFloat(trimmed, 64)
		into.SetFloat(f)
		if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
			wanted = "a number"
		}
	default:
		into.SetString(trimmed)
	}
	if wanted != "" {
		d.findings.Errorf(at, "bad-value", "%s must be %s, not %s", what, wanted, format.Quote(text))
	}
}

// keysByField has an empty key for a field that a file cannot set.
func keysByField(t reflect.Type) (keys []string, required []bool) {
	keys, required = make([]string, t.NumField()), make([]bool, t.NumField())
	for i := range keys {
		key, options, _ := strings.Cut(t.Field(i).Tag.Get("json"), ",")
		if key != "-" {
			keys[i] = key
			required[i] = key != "" && options == ""
		}
	}
	return keys, required
}

func (d decoder) fields(n *yamltree.Node, into reflect.Value, what string) {
	source := into.FieldByName("Source")
	if source.IsValid() {
		source.Set(reflect.ValueOf(n.Source))
	}
	keys, missing := keysByField(into.Type())
	duration := slices.Index(keys, "duration")
	if duration >= 0 && n.Get("durations") != nil {
		missing[duration] = false
	}
	allKeysKnown := n.Kind == yamltree.Map || n.Kind == yamltree.Null
	for _, entry := range d.entries(n, what) {
		i := slices.Index(keys, entry.Key)
		if i < 0 || entry.Key == "" {
			allKeysKnown = false
			d.unknownKey(entry, Keys(into.Type()), what)
			continue
		}
		d.value(entry, into.Field(i), entry.Key)
		missing[i] = missing[i] && entry.IsBlank()
	}
	// A misspelt key has been reported already, and may be the one that is missing.
	first := slices.Index(missing, true)
	if first >= 0 && allKeysKnown {
		d.findings.Errorf(n.Source, "missing-key", "%s needs %q", what, keys[first])
	}
}

func (d decoder) unknownKey(entry *yamltree.Node, keys []string, what string) {
	advice := "its keys are " + strings.Join(keys, ", ")
	nearest := finding.Nearest(entry.Key, keys)
	if strings.Contains(entry.Key, ":") {
		advice = "put a space after the colon"
	} else if nearest != "" {
		advice = fmt.Sprintf("did you mean %q?", nearest)
	}
	d.findings.Errorf(entry.Source, "unknown-key", "%s has no key %s; %s", what, format.Quote(entry.Key), advice)
}
