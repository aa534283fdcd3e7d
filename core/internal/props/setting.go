package props

import "github.com/fairground-sim/fairground/core/report"

// Setting returns the first of the properties that is set or, if none is, the first with its default.
func (s *Set) Setting(fallback string, names ...string) report.Setting {
	for _, name := range names {
		if value, ok := s.Lookup(name); ok {
			at := s.Source(name)
			return report.Setting{Name: name, Value: Trim(value), File: at.File, Line: at.Line}
		}
	}
	return report.Setting{Name: names[0], Value: fallback}
}
