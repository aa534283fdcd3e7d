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

// Text returns s on one line, with what a terminal would obey spelled out as in Go: \x1b.
func Text(s string) string {
	return escape(s, acts, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// Lines is Text for a message whose line breaks and tabs are meant.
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
	left := func(r rune) bool { return r > '~' && acts(r) }
	return escape(string(encoded), left, func(r rune) string { return fmt.Sprintf(`\u%04x`, r) }) + "\n", nil
}

// acts says whether r moves the cursor, starts a sequence or reorders the line.
func acts(r rune) bool {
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
