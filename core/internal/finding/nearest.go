package finding

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that a word most likely misspells, or "" if none is close.
func Nearest(word string, candidates []string) (nearest string) {
	const longest = 300
	if len(word) > longest {
		return ""
	}
	best := max(2, len(word)/3) + 1
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
		if distance < best {
			nearest, best = candidate, distance
		}
	}
	return nearest
}
