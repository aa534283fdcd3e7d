package configedit

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

// editText gives change the text of a file with \n as its line end. It saves the result
// with the encoding and the line end that the file had.
func editText(data []byte, change func(text string) string) []byte {
	codec := codecOf(data)
	decoded, _ := codec.NewDecoder().Bytes(data) // The file has been decoded once already.
	end := cmp.Or(string(lineEnd.Find(decoded)), "\n")
	text := change(lineEnd.ReplaceAllString(string(decoded), "\n"))
	encoded, _ := codec.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", end))) // These encodings have every character.
	return encoded
}

func codecOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// span is a part of a text, in bytes.
type span struct{ from, to int }

func (s span) replace(text, with string) string { return text[:s.from] + with + text[s.to:] }

// lines widens a span to whole lines, including the last line end, if nothing else is on those lines.
func (s span) lines(text string) (whole span, isAlone bool) {
	before, after := strings.TrimRight(text[:s.from], " \t"), strings.TrimLeft(text[s.to:], " \t")
	if !strings.HasSuffix(before, "\n") || !strings.HasPrefix(after, "\n") {
		return s, false
	}
	return span{len(before), len(text) - len(after) + 1}, true
}
