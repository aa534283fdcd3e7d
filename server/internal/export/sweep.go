package export

import (
	"encoding/csv"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/server/internal/sweep"
)

// Sweep writes a sweep's table. With several seeds, each metric is followed by the ends of its interval.
func Sweep(table *sweep.Table) (string, error) {
	metrics, suffixes := table.Measured(), []string{""}
	if len(table.Seeds) > 1 {
		suffixes = append(suffixes, "Low", "High")
	}
	header := append(append([]string{"rank"}, safeTexts(table.Axes)...), "runs", "passed")
	for _, metric := range metrics {
		for _, suffix := range suffixes {
			header = append(header, metric+suffix)
		}
	}
	rows := [][]string{append(header, "error")}
	for _, row := range table.Rows {
		cells := append([]string{""}, safeTexts(row.Values)...)
		cells = append(cells, integer(row.Runs), strconv.FormatBool(row.Passed))
		failure := ""
		if row.Rank > 0 {
			cells[0] = integer(row.Rank)
		}
		for _, metric := range metrics {
			ends := make([]*float64, 3)
			e, measured := row.Metrics[metric]
			if measured {
				ends = []*float64{&e.Mean, e.Low, e.High}
			}
			for _, end := range ends[:len(suffixes)] {
				cells = append(cells, ifKnown(end))
			}
		}
		if row.Error != nil {
			failure = safeText(row.Error.Detail)
		}
		rows = append(rows, append(cells, failure))
	}
	var out strings.Builder
	err := csv.NewWriter(&out).WriteAll(rows)
	return out.String(), err
}

// safeTexts applies safeText to each value that is not a number. So the -1 that turns a limit off stays as it is.
func safeTexts(values []string) (cells []string) {
	for _, value := range values {
		if _, err := strconv.ParseUint(strings.Replace(strings.TrimPrefix(value, "-"), ".", "", 1), 10, 64); err != nil {
			value = safeText(value)
		}
		cells = append(cells, value)
	}
	return cells
}

func ifKnown(value *float64) string {
	if value == nil {
		return ""
	}
	return strconv.FormatFloat(*value, 'f', -1, 64)
}
