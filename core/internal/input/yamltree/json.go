package yamltree

import (
	"bytes"
	"regexp"

	json "github.com/goccy/go-json"
)

// JoinSurrogates spells out the characters that a JSON text escapes in two
// halves, such as \ud83d\ude00. It is the one part of JSON that is not YAML.
func JoinSurrogates(text []byte) []byte {
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) || !bytes.Contains(text, []byte(`\u`)) {
		return text
	}
	escapes := regexp.MustCompile(`\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w`)
	return escapes.ReplaceAllFunc(text, func(escape []byte) []byte {
		var character string
		if len(escape) == 2 || json.Unmarshal([]byte(`"`+string(escape)+`"`), &character) != nil {
			return escape
		}
		return []byte(character)
	})
}
