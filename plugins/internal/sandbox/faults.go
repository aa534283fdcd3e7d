package sandbox

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/fairground-sim/fairground/core/policy"
)

// maxLineBytes bounds a plugin's own text wherever it is shown.
const maxLineBytes = 500

// cause says why a call failed, in a message that does not depend on the engine.
func cause(r *Result, limits Limits, runLimitReached bool) string {
	switch r.Stop {
	case OutOfFuel:
		if runLimitReached {
			return fmt.Sprintf("it ran out of fuel: a run may use %d", limits.RunFuel)
		}
		return fmt.Sprintf("it ran out of fuel: a call may use %d; is there a loop or a recursion that does not end?", limits.CallFuel)
	case Stack:
		return overflowed
	case Memory:
		return fmt.Sprintf("it ran out of memory: the limit is %d MiB, unless the module declares less", limits.MemoryMiB)
	case Table:
		return "it grew a table past its limit"
	case LogLimit:
		return fmt.Sprintf("it logged or printed more than %d KiB in one call", MaxLogBytes>>10)
	case OutputLimit:
		return fmt.Sprintf("its output is over %d MiB", MaxOutputBytes>>20)
	case AllocLimit:
		return fmt.Sprintf("it allocated more than %d MiB of the host's memory in one call", MaxAllocatedBytes>>20)
	case VarLimit:
		return fmt.Sprintf("its variables hold more than %d MiB", MaxVarBytes>>20)
	case Network:
		return "it tried to use the network (" + r.Detail + "), which plugins may not"
	case File:
		return "it tried to use a file (" + r.Detail + "), which plugins may not"
	case BadAddress:
		return "it gave " + r.Detail + " an address that is out of bounds"
	case Exit:
		return strings.TrimSuffix("it exited with status "+r.Detail+": "+errorText(r), ": ")
	case Trap:
		// Languages end a panic with a trap, so the panic's message is the real cause.
		if text := errorText(r); text != "" && strings.Contains(strings.ToLower(r.Detail), "unreachable") {
			return "it panicked: " + strings.TrimPrefix(strings.TrimPrefix(text, "panic: "), "panicked ")
		}
		return trapped(r.Detail)
	}
	if text := sanitize(string(r.Error)); text != "" {
		return text
	}
	return fmt.Sprintf("it returned status %d", r.Status)
}

const overflowed = "it overflowed its stack"

// trapped translates the trap messages of wazero, V8, SpiderMonkey and JavaScriptCore.
func trapped(engine string) string {
	first, _, _ := strings.Cut(strings.ToLower(engine), "\n")
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(first, word) })
	}
	switch {
	case has("stack", "recursion"):
		return overflowed
	case has("unreachable"):
		return "it trapped: it reached an unreachable instruction"
	case has("by zero"):
		return "it trapped: it divided by zero"
	case has("overflow", "unrepresentable", "conversion"): // before "table", which ends one of these
		return "it trapped: a result does not fit in an integer"
	case has("table", "indirect", "signature", "null function", "element"):
		return "it trapped: it used a table entry that is missing or of the wrong type"
	case has("out of bounds"):
		return "it trapped: it reached outside its memory"
	}
	return "it trapped"
}

// errorText returns the error that the plugin set, or else the panic that Go's runtime printed.
func errorText(r *Result) string {
	text := sanitize(string(r.Error))
	for _, line := range lines(r.Log) {
		if text == "" && line.Level == "error" && (strings.HasPrefix(line.Text, "panic") || strings.HasPrefix(line.Text, "fatal error")) {
			text = line.Text
		}
	}
	return text
}

// lines joins the pieces of each stream, and cuts them into lines.
func lines(entries []Entry) (log []policy.Line) {
	for i := 0; i < len(entries); {
		level, isStream := map[string]string{"stdout": "info", "stderr": "error"}[entries[i].Level]
		if !isStream {
			log = append(log, policy.Line{Level: entries[i].Level, Text: sanitize(string(entries[i].Text))})
			i++
			continue
		}
		var text strings.Builder
		for stream := entries[i].Level; i < len(entries) && entries[i].Level == stream; i++ {
			text.Write(entries[i].Text)
		}
		for line := range strings.Lines(text.String()) {
			if line = sanitize(line); line != "" {
				log = append(log, policy.Line{Level: level, Text: line})
			}
		}
	}
	return log
}

// sanitize turns a plugin's text into one short line without control characters.
func sanitize(text string) string {
	if len(text) > maxLineBytes {
		text = strings.ToValidUTF8(text[:maxLineBytes], "") + "…"
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}
