// Package trace reads workloads that were written for replay: a CSV of jobs, SWIM, the
// Standard Workload Format, and the files of Hadoop's Scheduler Load Simulator (SLS).
package trace

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/redact"
	"github.com/fairground-sim/fairground/core/scenario"
)

// maxHeadingLines is how many lines may come before a table's header or its first job.
const maxHeadingLines = 10

func newRowReader(text io.Reader, delimiter rune) *csv.Reader {
	rows := csv.NewReader(text)
	rows.Comma = delimiter
	rows.Comment = '#'
	rows.FieldsPerRecord = -1
	rows.ReuseRecord = true
	rows.TrimLeadingSpace = delimiter != '\t'
	return rows
}

// eachRow visits the rows that are not blank, until visit returns false.
func eachRow(rows *csv.Reader, at scenario.Source, findings *finding.List, visit func(row []string, at scenario.Source) bool) {
	for !findings.Full() {
		row, err := rows.Read()
		badRow, isBadRow := errors.AsType[*csv.ParseError](err)
		if isBadRow {
			at.Line = badRow.StartLine
			findings.Errorf(at, "syntax", "this row cannot be read: %v", badRow.Err)
			continue
		}
		if err != nil {
			return
		}
		at.Line, _ = rows.FieldPos(0)
		if strings.TrimSpace(strings.Join(row, "")) != "" && !visit(row, at) {
			return
		}
	}
}

// refuseSum keeps a spreadsheet's last row from becoming a job.
func refuseSum(name string) error {
	switch strings.ToLower(strings.TrimSuffix(name, ":")) {
	case "total", "totals", "sum", "grand total":
		return fmt.Errorf("%s looks like a spreadsheet's sum; remove the row, or rename the job", format.Quote(name))
	}
	return nil
}

// copyRows makes the copy of a table. Keep returns what stays of a row, or nil.
func copyRows(c *redact.Copy, rows *csv.Reader, keep func(row []string) []string) []byte {
	var kept bytes.Buffer
	writer := csv.NewWriter(&kept)
	writer.Comma = rows.Comma
	line, isChanged := 1, false
	eachRow(rows, scenario.Source{}, &finding.List{}, func(row []string, at scenario.Source) bool {
		cells := keep(slices.Clone(row))
		isChanged = isChanged || !slices.Equal(cells, row)
		if cells != nil {
			kept.WriteString(strings.Repeat("\n", max(at.Line-line, 0)))
			_ = writer.Write(cells) // Writing to memory cannot fail.
			writer.Flush()
			line = at.Line + 1 + strings.Count(strings.Join(cells, ""), "\n")
		}
		return true
	})
	if !isChanged && !c.HasOmitted(redact.Comment) {
		return c.Text
	}
	return kept.Bytes()
}
