package props

import "github.com/fairground-sim/fairground/core/report"

// Setting returns the first of the properties that is set. If none is, it returns the first with the fallback as its value.
func (s *Set) Setting(fallback string, names ...string) report.Setting {
	for _, name := range names {
		value, ok := s.Lookup(name)
		if ok {
			at := s.Source(name)
			return report.Setting{Name: name, Value: Trim(value), File: at.File, Line: at.Line}
		}
	}
	return report.Setting{Name: names[0], Value: fallback}
}
