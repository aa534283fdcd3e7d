// Package display writes results for a terminal. Whatever came from a user's
// files leaves it as plain text, never as a control sequence.
package display

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	json "github.com/goccy/go-json"
)

// Text returns s on one line. It escapes control characters as Go does, such as \x1b, so that a terminal does not
// obey them.
func Text(s string) string {
	return escape(s, isControl, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// Lines is like Text, but keeps line breaks, and turns tabs into spaces.
func Lines(s string) string {
	lines := strings.Split(strings.ReplaceAll(strings.TrimRight(s, "\n"), "\t", "  "), "\n")
	for i := range lines {
		lines[i] = Text(lines[i])
	}
	return strings.Join(lines, "\n")
}

// JSON returns value, indented. It also escapes the controls that JSON allows in a string.
func JSON(value any) (string, error) {
	encoded, err := json.MarshalIndentWithOption(value, "", "  ", json.DisableHTMLEscape())
	if err != nil {
		return "", err
	}
	left := func(r rune) bool { return r > '~' && isControl(r) }
	return escape(string(encoded), left, func(r rune) string { return fmt.Sprintf(`\u%04x`, r) }) + "\n", nil
}

// isControl reports whether r moves the cursor, starts an escape sequence or reorders the line.
func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// escape also turns invalid UTF-8, which may hide an 8-bit control, into U+FFFD.
func escape(s string, must func(rune) bool, spell func(rune) string) string {
	var out strings.Builder
	out.Grow(len(s))
	for _, r := range s {
		if must(r) {
			out.WriteString(spell(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
