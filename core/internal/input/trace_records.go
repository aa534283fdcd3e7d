package input

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	// maxTraceMs, some 500 years, bounds every figure of a trace.
	maxTraceMs = 1 << 44
	// required, as a figure's default, says that it has none.
	required = math.MinInt64
)

// eachRecord visits JSON objects that follow one another or stand in a list, until visit returns false.
func (l *loader) eachRecord(t *trace, text []byte, kind string, visit func(*reply) bool) {
	r := l.newReplyReader(t.at.File, text)
	for len(bytes.TrimLeft(text[r.counted:], " \t\n,")) > 0 && !l.findings.Full() {
		r.values = 0
		root, err := r.value(0, true)
		if errors.Is(err, io.EOF) || err == nil && root == nil {
			err = errors.New("it is cut short, or its brackets do not pair")
		}
		if err != nil {
			l.findings.Errorf(r.at, "syntax", "this %s cannot be read as JSON: %v", kind, err)
			return
		}
		records := root.Items
		if root.Kind != yamltree.List {
			records = []*yamltree.Node{root}
		}
		for _, record := range records {
			if record.Kind != yamltree.Map {
				l.findings.Errorf(record.Source, "syntax", "this %s must hold only JSON objects", kind)
			} else if !visit((*reply)(record)) {
				return
			}
		}
	}
}

func (r *reply) has(key string) bool {
	value := r.get(key)
	return value != nil && value.Kind != yamltree.Null
}

// figure reads a number from least up, which may be quoted. After an error it returns least.
func (l *loader) figure(r *reply, key string, usual, least float64) float64 {
	if !r.has(key) {
		if usual == required {
			l.findings.Errorf(r.Source, "missing-key", "this entry needs %q", key)
			return least
		}
		return usual
	}
	value, err := strconv.ParseFloat(r.text(key), 64)
	if err != nil || !(value >= least && value <= maxTraceMs) {
		l.findings.Errorf(r.get(key).Source, "bad-value", "%s must be a number from %v to %d, not %s", key, least, int64(maxTraceMs), quoted(r.text(key)))
		return least
	}
	return value
}

// integer is figure for a whole number.
func (l *loader) integer(r *reply, key string, usual, least int64) int64 {
	value := l.figure(r, key, float64(usual), float64(least))
	if value != math.Trunc(value) {
		l.findings.Errorf(r.get(key).Source, "bad-value", "%s must be a whole number, not %s", key, quoted(r.text(key)))
	}
	return int64(value)
}

func containerSize(memory, vcores int64) scenario.Resources {
	return scenario.Resources{"memory": {Value: memory}, "vcores": {Value: vcores}}
}

// mibInGiB is also YARN's usual minimum allocation, and the size of SLS's containers.
const mibInGiB = 1024

// omissions gathers the records of one kind that a trace cannot use in full, for one warning.
type omissions struct {
	count int
	first scenario.Source
	lines []string
}

func (o *omissions) add(at scenario.Source) {
	const shown = 10
	if o.count++; o.count == 1 {
		o.first = at
	}
	if line := strconv.Itoa(at.Line); len(o.lines) < shown && (o.lines == nil || o.lines[len(o.lines)-1] != line) {
		o.lines = append(o.lines, line)
	} else if len(o.lines) == shown {
		o.lines = append(o.lines, "…")
	}
}

func (l *loader) warnOf(o *omissions, code, what string) {
	if o.count == 1 {
		l.findings.Warnf(o.first, code, "%s", what)
	} else if o.count > 1 {
		l.findings.Warnf(o.first, code, "%s (%d in all, on lines %s)", what, o.count, strings.Join(o.lines, ", "))
	}
}
