package trace

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/units"
)

var (
	plainNumber = regexp.MustCompile(`^\+?(\d+[.,]?\d*|[.,]\d+)$`)
	// In an ambiguousNumber, the separator could be one for decimals or for thousands.
	ambiguousNumber = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	clockTime       = regexp.MustCompile(`^(\d{1,6}):([0-5]\d)(:[0-5]\d([.,]\d+)?)?$`)
	dateLike        = regexp.MustCompile(`^\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}`)
)

// unitOf returns the size of a unit in ms or MiB, or zero if the column has no such unit.
func unitOf(columnName, unit string) float64 {
	switch columnName {
	case "submit", "duration", "wait":
		switch unit {
		case "ms", "millis", "milliseconds":
			return 1
		case "", "s", "sec", "secs", "seconds":
			return 1000
		case "m", "min", "mins", "minutes":
			return 60_000
		case "h", "hr", "hrs", "hours":
			return 3_600_000
		}
	case "memory", "am_memory":
		// Hadoop and Spark mean powers of 1024 by MB and GB.
		return map[string]float64{"": 1, "m": 1, "mb": 1, "mi": 1, "mib": 1, "g": 1024, "gb": 1024, "gi": 1024, "gib": 1024}[unit]
	default:
		if unit == "" {
			return 1
		}
	}
	return 0
}

// cellAmount reads a time in ms, memory in MiB or a count. A unit in the cell overrides the column's.
func cellAmount(cell string, c column, delimiter rune) (int64, error) {
	isTime := unitOf(c.name, "s") > 0
	if isTime && strings.Contains(cell, ":") {
		return cellClock(cell, c)
	}
	digits := strings.TrimRightFunc(cell, unicode.IsLetter)
	unit := unitOf(c.name, cmp.Or(strings.ToLower(cell[len(digits):]), c.unit))
	digits = strings.TrimSpace(digits)
	if !plainNumber.MatchString(digits) || unit == 0 {
		d, err := units.ParseDuration(cell)
		if isTime && err == nil {
			return int64(d), nil
		}
		return 0, fmt.Errorf("%s is not a number from 0 up in plain digits, with no thousands separator, and with a known unit or none",
			format.Quote(cell))
	}
	// A file with commas between its cells has decimal points, and one with semicolons has decimal commas.
	hasDecimalMark := delimiter == ',' && strings.Contains(digits, ".") || delimiter == ';' && strings.Contains(digits, ",")
	if !hasDecimalMark && ambiguousNumber.MatchString(digits) {
		return 0, fmt.Errorf("%s could have decimals or thousands; remove the thousands separator, or add a 0 to the decimals",
			format.Quote(cell))
	}
	value, _ := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	limit := float64(math.MaxInt32)
	if isTime {
		limit = units.MaxTimeMs
	}
	value = float64(value * unit)
	switch {
	case value > limit:
		return 0, fmt.Errorf("%s is over the limit; if it has another unit, put that in the header, as in submit_ms",
			format.Quote(cell))
	case !isTime && unit == 1 && value != math.Trunc(value):
		return 0, fmt.Errorf("%s is not a whole number", format.Quote(cell))
	}
	return int64(math.Round(value)), nil
}

// cellClock reads h:mm:ss. A submit time may be h:mm.
func cellClock(cell string, c column) (int64, error) {
	parts := clockTime.FindStringSubmatch(cell)
	if parts == nil || parts[3] == "" && c.name != "submit" {
		return 0, fmt.Errorf("%s is not of the form h:mm:ss", format.Quote(cell))
	}
	seconds := strings.Replace(strings.TrimPrefix(parts[3], ":"), ",", ".", 1)
	d, err := time.ParseDuration(parts[1] + "h" + parts[2] + "m0" + seconds + "s")
	return d.Milliseconds(), err
}

// cellDate reads a date, if the cell looks like one. One without an offset is in UTC.
func cellDate(cell string) (date time.Time, isDate bool, err error) {
	if !dateLike.MatchString(cell) {
		return date, false, nil
	}
	date, ok := units.ParseDate(cell, time.UTC)
	if !ok {
		err = fmt.Errorf("%s is not a date in which the day and the month can be told apart; write it as 2026-03-31 14:05:00",
			format.Quote(cell))
	}
	return date, true, err
}
