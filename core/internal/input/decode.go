package input

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

// decoder fills the scenario's types from a tree, by their JSON tags. A field
// without omitempty is required, and one named Source gets the entry's place.
// A library's decoder would stop at the first fault, and keep no lines.
type decoder struct{ findings *finding.List }

func decode(n *yamltree.Node, into any, findings *finding.List) {
	decoder{findings}.value(n, reflect.ValueOf(into).Elem(), cmp.Or(n.Key, "the file"))
}

// value decodes n, which messages call what.
func (d decoder) value(n *yamltree.Node, into reflect.Value, what string) {
	if into.Type() != reflect.TypeFor[*yamltree.Node]() {
		n.Take()
	}
	if n.Kind == yamltree.Null && into.Kind() != reflect.Struct || d.findings.Full() || d.special(n, into.Addr().Interface(), what) {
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
			items = []*yamltree.Node{n} // one item needs no brackets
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
		if text, ok := d.text(n, what); ok {
			d.scalar(text, into, n.Source, what)
		}
	}
}

func (d decoder) entries(n *yamltree.Node, what string) []*yamltree.Node {
	if n.Kind == yamltree.Map || n.Kind == yamltree.Null {
		return n.Items
	}
	n.Leave()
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
	wanted := ""
	switch trimmed := strings.TrimSpace(text); into.Kind() {
	case reflect.Bool:
		i := slices.Index([]string{"false", "true", "no", "yes", "off", "on"}, strings.ToLower(trimmed))
		if into.SetBool(i%2 == 1); i < 0 {
			wanted = "true or false"
		}
	case reflect.Int, reflect.Int64:
		bits := map[reflect.Kind]int{reflect.Int: 32, reflect.Int64: 64}[into.Kind()]
		n, err := strconv.ParseInt(strings.TrimSuffix(trimmed, ".0"), 10, bits)
		if into.SetInt(n); err != nil {
			wanted = "a whole number of at most " + strconv.Itoa(bits) + " bits"
		}
	case reflect.Float64:
		f, err := strconv.ParseFloat(trimmed, 64)
		if into.SetFloat(f); err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
			wanted = "a number"
		}
	default:
		into.SetString(trimmed)
	}
	if wanted != "" {
		d.findings.Errorf(at, "bad-value", "%s must be %s, not %s", what, wanted, quoted(text))
	}
}

// keysOf lists a struct's keys by field; a field that a file cannot set has none.
func keysOf(t reflect.Type) (keys []string, required []bool) {
	keys, required = make([]string, t.NumField()), make([]bool, t.NumField())
	for i := range keys {
		if key, options, _ := strings.Cut(t.Field(i).Tag.Get("json"), ","); key != "-" {
			keys[i], required[i] = key, key != "" && options == ""
		}
	}
	return keys, required
}

func (d decoder) fields(n *yamltree.Node, into reflect.Value, what string) {
	if source := into.FieldByName("Source"); source.IsValid() {
		source.Set(reflect.ValueOf(n.Source))
	}
	keys, required := keysOf(into.Type())
	if i := slices.Index(keys, "duration"); i >= 0 && n.Get("durations") != nil {
		required[i] = false
	}
	understood := n.Kind == yamltree.Map || n.Kind == yamltree.Null
	for _, entry := range d.entries(n, what) {
		if i := slices.Index(keys, entry.Key); i >= 0 && entry.Key != "" {
			d.value(entry, into.Field(i), entry.Key)
			required[i] = required[i] && (entry.Kind == yamltree.Null || entry.Kind == yamltree.Scalar && strings.TrimSpace(entry.Text) == "")
		} else {
			understood = false
			d.unknownKey(entry, keys, what)
		}
	}
	// A misspelt key has been reported already, and may be the one that is missing.
	if i := slices.Index(required, true); i >= 0 && understood {
		d.findings.Errorf(n.Source, "missing-key", "%s needs %q", what, keys[i])
	}
}

func (d decoder) unknownKey(entry *yamltree.Node, keys []string, what string) {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return key == "" })
	switch nearest := finding.Nearest(entry.Key, keys); {
	case strings.Contains(entry.Key, ":"):
		d.findings.Errorf(entry.Source, "unknown-key", "%s has no key %s; put a space after the colon", what, quoted(entry.Key))
	case nearest != "":
		d.findings.Errorf(entry.Source, "unknown-key", "%s has no key %s; did you mean %q?", what, quoted(entry.Key), nearest)
	default:
		d.findings.Errorf(entry.Source, "unknown-key", "%s has no key %s; its keys are %s", what, quoted(entry.Key), strings.Join(keys, ", "))
	}
}
