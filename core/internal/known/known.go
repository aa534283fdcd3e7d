// Package known lists the properties whose values Fairground reads.
//
// Loading masks the value of every other property, and so does
// storing a file. A scheduler that looks up a masked value fails with an error that names this
// package, so a stored file always has all that is read.
package known

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/scenario"
)

// Mask replaces a value that is left out.
const Mask = "***"

// Unlisted is the error for a scheduler that looks up a value which has been masked.
const Unlisted = "Fairground has a bug; please report it: it reads %s, which core/internal/known does not list"

var (
	reference = regexp.MustCompile(`\$\{([^} $]+)\}`)
	// nested finds a reference that is part of another's name.
	nested = regexp.MustCompile(`\$\{[^} $]*\$\{([^} $]+)\}`)
)

// Reads reports whether a scheduler may look at this property's value, or at a part of it.
func Reads(name string) bool { return yarnReads(name) || stormReads(name) }

// IsNotable reports whether a name can cause a warning even if its value is not read, as a misspelt one does.
func IsNotable(name string) bool { return strings.HasPrefix(name, "yarn.") || resemblesStormName(name) }

// Filter masks what is not read. It holds the names that are read only through a ${name}.
type Filter map[string]bool

// NewFilter follows the references from each value that is read. It counts overridden
// values too, as a refresh or the other side of a comparison may put them in force.
func NewFilter(configs ...scenario.Config) Filter {
	defined, filter := map[string][]string{}, Filter{}
	var texts []string
	for _, config := range configs {
		for _, p := range config {
			own := textsOf(p.Value)
			defined[p.Name] = append(defined[p.Name], own...)
			if slices.ContainsFunc(own, hasReference) && yarnReads(p.Name) {
				texts = append(texts, own...)
			}
		}
	}
	// Names that are put together from references could multiply without limit.
	const longest = 1 << 12
	budget := 10_000
	for ; len(texts) > 0; texts = texts[1:] {
		text := texts[0]
		for _, found := range reference.FindAllStringSubmatch(text, -1) {
			name := found[1]
			if !filter[name] {
				filter[name] = true
				texts = append(texts, defined[name]...)
			}
		}
		inner := nested.FindStringSubmatch(text)
		if inner == nil || len(text) > longest {
			continue
		}
		values := defined[inner[1]]
		variable, isOfEnvironment := strings.CutPrefix(inner[1], "env.")
		if isOfEnvironment {
			_, fallback, _ := strings.Cut(variable, "-")
			values = []string{fallback}
		}
		for _, value := range values[:min(len(values), budget)] {
			texts = append(texts, strings.Replace(text, "${"+inner[1]+"}", value, 1))
			budget--
		}
	}
	return filter
}

func hasReference(text string) bool { return strings.Contains(text, "${") }

func textsOf(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, textsOf(item)...)
		}
	}
	return texts
}

// Keeps reports whether any of a property's value is read.
func (f Filter) Keeps(name string) bool { return f[name] || Reads(name) }

// Value returns what is read of a property's value. The rest is masked but keeps
// its shape, so that a list is still a list and an empty text is still empty.
func (f Filter) Value(name string, value any) any {
	switch {
	case f[name] || yarnReads(name):
		return value
	case stormReads(name):
		return stormValue(name, value)
	}
	text, isText := value.(string)
	if isText && isHarmlessSchedulerValue(name, text) {
		return value
	}
	return masked(value)
}

// Text is Value for a text.
func (f Filter) Text(name, value string) string {
	text, _ := f.Value(name, value).(string)
	return text
}

// Apply returns config with only the values that are read.
func (f Filter) Apply(config scenario.Config) scenario.Config {
	config = slices.Clone(config)
	for i, p := range config {
		config[i].Value = f.Value(p.Name, p.Value)
	}
	return config
}

func masked(value any) any {
	return rewritten(value, func(text string) string {
		if strings.TrimSpace(text) == "" {
			return text
		}
		return Mask
	})
}

// rewritten changes a text, or each in a list. It empties a map.
func rewritten(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		return eachItem(value, func(item any) any { return rewritten(item, change) })
	case map[string]any:
		return map[string]any{}
	}
	return nil
}

func eachItem(list []any, change func(any) any) []any {
	changed := make([]any, len(list))
	for i, item := range list {
		changed[i] = change(item)
	}
	return changed
}

// only masks all the fields of a map except those named.
func only(value any, fields ...string) any {
	all, isMap := value.(map[string]any)
	if !isMap {
		return masked(value)
	}
	all = maps.Clone(all)
	for key, field := range all {
		if !slices.Contains(fields, key) {
			all[key] = masked(field)
		}
	}
	return all
}
