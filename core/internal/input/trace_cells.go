package input

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
)

var (
	plainNumber = regexp.MustCompile(`^\+?(\d+[.,]?\d*|[.,]\d+)$`)
	// perhapsGrouped could have a mark for decimals, or for thousands.
	perhapsGrouped = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	clockTime      = regexp.MustCompile(`^(\d{1,6}):([0-5]\d)(:[0-5]\d([.,]\d+)?)?$`)
	someDate       = regexp.MustCompile(`^\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}`)
)

// unitOf returns a unit's worth in ms or MiB, or zero if the column has no such unit.
func unitOf(column, unit string) float64 {
	switch column {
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
func cellAmount(cell string, column jobColumn, delimiter rune) (int64, error) {
	isTime := unitOf(column.name, "s") > 0
	if isTime && strings.Contains(cell, ":") {
		return cellClock(cell, column)
	}
	digits := strings.TrimRightFunc(cell, unicode.IsLetter)
	unit := unitOf(column.name, cmp.Or(strings.ToLower(cell[len(digits):]), column.unit))
	if digits = strings.TrimSpace(digits); !plainNumber.MatchString(digits) || unit == 0 {
		if d, err := ParseDuration(cell); isTime && err == nil {
			return int64(d), nil
		}
		return 0, fmt.Errorf("%s is not a number from 0 up in plain digits, with no mark for thousands and a known unit or none", quoted(cell))
	}
	// Commas go with decimal points, and semicolons with decimal commas.
	if usual := map[rune]string{',': ".", ';': ","}[delimiter]; perhapsGrouped.MatchString(digits) && (usual == "" || !strings.Contains(digits, usual)) {
		return 0, fmt.Errorf("%s could have decimals or thousands; drop the mark for thousands, or add a 0 to the decimals", quoted(cell))
	}
	value, _ := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	most := float64(math.MaxInt32)
	if isTime {
		most = maxTraceMs
	}
	switch value = float64(value * unit); {
	case value > most:
		return 0, fmt.Errorf("%s is over the limit; if it has another unit, put that in the header, as in submit_ms", quoted(cell))
	case !isTime && unit == 1 && value != math.Trunc(value):
		return 0, fmt.Errorf("%s is not a whole number", quoted(cell))
	}
	return int64(math.Round(value)), nil
}

// cellClock reads h:mm:ss. A submit time may be h:mm.
func cellClock(cell string, column jobColumn) (int64, error) {
	parts := clockTime.FindStringSubmatch(cell)
	if parts == nil || parts[3] == "" && column.name != "submit" {
		return 0, fmt.Errorf("%s is not of the form h:mm:ss", quoted(cell))
	}
	d, err := time.ParseDuration(parts[1] + "h" + parts[2] + "m0" + strings.Replace(strings.TrimPrefix(parts[3], ":"), ",", ".", 1) + "s")
	return d.Milliseconds(), err
}

// cellDate reads a date, if the cell looks like one. One without an offset is in UTC.
func cellDate(cell string) (date time.Time, isDate bool, err error) {
	if !someDate.MatchString(cell) {
		return date, false, nil
	}
	date, ok := ParseDate(cell, time.UTC)
	if !ok {
		err = fmt.Errorf("%s is not a date whose day and month are plain; write it as 2026-03-31 14:05:00", quoted(cell))
	}
	return date, true, err
}
