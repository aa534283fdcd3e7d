package report

import (
	"strings"
	"time"
)

// Start is the clock time of a run's time 0, in RFC 3339. It is empty if that is not known.
type Start string

// At converts a virtual time to a clock time, with the same offset from UTC as the start.
func (s Start) At(timeMs int64) (at time.Time, known bool) {
	if s == "" {
		return at, false
	}
	// time.Parse would look at the machine's own time zone.
	start, err := time.ParseInLocation(time.RFC3339, string(s), time.UTC)
	return time.UnixMilli(start.UnixMilli() + timeMs).In(start.Location()), err == nil
}

// Date formats a virtual time like 2026-03-10 07:00:02 UTC. It returns "" if the start is not known.
func (s Start) Date(timeMs int64) string {
	at, known := s.At(timeMs)
	if !known {
		return ""
	}
	return strings.Replace(at.Format("2006-01-02 15:04:05 Z07:00"), "Z", "UTC", 1)
}

// Dated adds the clock time to text, which spells timeMs, as in 7h00m (2026-03-10 07:00:02 UTC).
// It returns text as it is if the start is not known.
func (s Start) Dated(text string, timeMs int64) string {
	date := s.Date(timeMs)
	if date == "" {
		return text
	}
	return text + " (" + date + ")"
}
