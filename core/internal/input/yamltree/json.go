package yamltree

import (
	"bytes"
	"regexp"

	json "github.com/goccy/go-json"
)

// JoinSurrogates decodes the characters that a JSON text escapes as a surrogate
// pair, such as \ud83d\ude00. Such a pair is the only part of JSON that is not valid YAML.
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
