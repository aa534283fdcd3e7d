package props

import "strings"

const (
	// maxSubstitutions is Hadoop's own limit on the references in one value.
	maxSubstitutions = 20
	maxValueBytes    = 1 << 20
)

// substitute replaces ${name} with that property's value, innermost first. Like
// Configuration.substituteVars, it stops at the first reference that it cannot resolve
// and leaves the rest as written.
//
// There is no environment, so ${env.X} resolves only through a
// fallback: ${env.X:-value} or ${env.X-value}.
func (s *Set) substitute(name string, e *entry) string {
	value := e.value
	for range maxSubstitutions {
		start, end, found := firstReference(value)
		if !found {
			return value
		}
		replacement, bound := s.resolve(value[start+2 : end-1])
		if !bound || strings.Contains(replacement, value[start:end]) {
			return value
		}
		if len(value)+len(replacement) > maxValueBytes {
			s.Findings.Errorf(e.source, "substitution",
				"%s grows past %d bytes when its ${…} references are substituted", name, maxValueBytes)
			return e.value
		}
		value = value[:start] + replacement + value[end:]
	}
	s.Findings.Errorf(e.source, "substitution",
		"%s needs %d or more ${…} substitutions, which Hadoop refuses; do its references form a loop?", name, maxSubstitutions)
	return e.value
}

func (s *Set) resolve(reference string) (string, bool) {
	variable, isEnv := strings.CutPrefix(reference, "env.")
	if isEnv {
		_, fallback, found := strings.Cut(variable, "-")
		return fallback, found
	}
	e := s.entries[reference]
	if e == nil {
		return "", false
	}
	e.read = true
	return e.value, true
}

// firstReference finds the first ${name} whose name holds no space or dollar sign.
func firstReference(value string) (start, end int, found bool) {
	for from := 0; ; from = start + 2 {
		i := strings.Index(value[from:], "${")
		if i < 0 {
			return 0, 0, false
		}
		start = from + i
		length := strings.IndexAny(value[start+2:], "} $")
		if length > 0 && value[start+2+length] == '}' {
			return start, start + length + 3, true
		}
	}
}
