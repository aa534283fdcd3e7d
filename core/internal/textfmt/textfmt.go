// Package textfmt writes times, counts and lists for the messages of answers.
package textfmt

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Time writes a virtual time in its two largest units, cut short: 2.5s, 3m07s, 26h00m.
func Time(ms int64) string {
	switch s := ms / 1000; {
	case ms < 0:
		return "-" + Time(-ms)
	case ms > 0 && s == 0:
		return fmt.Sprintf("%dms", ms)
	case s < 60:
		return Number(float64(ms/100)/10) + "s"
	case s < 3600:
		return fmt.Sprintf("%dm%02ds", s/60, s%60)
	default:
		return fmt.Sprintf("%dh%02dm", s/3600, s/60%60)
	}
}

// Number writes n without an exponent, to at most four decimals.
func Number[N float32 | float64](n N) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(float64(n), 'f', 4, 64), "0"), ".")
}

// Percent writes a fraction as a percentage.
func Percent[N float32 | float64](fraction N) string {
	return strings.TrimSuffix(strconv.FormatFloat(100*float64(fraction), 'f', 1, 64), ".0") + "%"
}

// Count writes a number and a noun, such as "1 node" or "2 topologies".
func Count[N int | int64](n N, noun string) string {
	return fmt.Sprintf("%d %s", n, english.PluralWord(int(n), noun, ""))
}

// List joins items as a sentence does, and counts those past the first few.
func List(items []string) string {
	const most = 4
	switch n := len(items); {
	case n <= 1:
		return strings.Join(items, "")
	case n > most:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most-1], ", "), n-most+1)
	default:
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1]
	}
}
