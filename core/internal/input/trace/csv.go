package trace

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/jobs"
	"github.com/fairground-sim/fairground/core/internal/input/redact"
	"github.com/fairground-sim/fairground/core/internal/input/units"
	"github.com/fairground-sim/fairground/core/scenario"
)

type csvReader struct {
	findings  *finding.List
	trace     *jobs.Trace
	delimiter rune
	header    []string
	columns   []column
	// byName indexes the jobs to which later rows can add stages.
	byName map[string]int
}

// IsCSV recognises a CSV of jobs by its header.
func IsCSV(file *format.File) bool {
	return !file.IsJSON() && !file.IsXML() && csvDelimiter(file.Head(format.SampleBytes)) != 0
}

// ReadCSV reads a job, or a stage of one, from each row.
func ReadCSV(file *format.File, t *jobs.Trace) {
	r := &csvReader{findings: file.Findings, trace: t, delimiter: csvDelimiter(file.Text), byName: map[string]int{}}
	file.Copy.Keep(file.Text, r.copy)
	rows := r.open(file.Open(file.Text))
	eachRow(rows, file.Source(), file.Findings, func(row []string, at scenario.Source) bool {
		switch {
		case r.header == nil && !isHeader(row):
			return true
		case r.header == nil:
			rows.LazyQuotes = false
			return r.readHeader(row, at)
		case slices.Equal(row, r.header), isCommentRow(row):
			return true
		}
		job, err := r.job(row, at)
		if err != nil {
			file.Findings.Errorf(at, "bad-value", "%v", err)
			return true
		}
		return r.add(job)
	})
	if len(t.Jobs) == 0 && !file.Findings.Failed() {
		file.Findings.Errorf(file.Source(), "no-jobs", "no job follows the header")
	}
}

// open allows unpaired quotes, which a title above the header may have. The caller ends that at the header.
func (r *csvReader) open(text io.Reader) *csv.Reader {
	rows := newRowReader(text, r.delimiter)
	rows.Comment = 0 // A job's name may start with #.
	rows.LazyQuotes = true
	return rows
}

func isCommentRow(row []string) bool {
	return strings.HasPrefix(row[0], "#") && strings.Join(row[1:], "") == ""
}

// job reads a row as a job of one stage. Its Submit is negative if the cell is empty.
func (r *csvReader) job(row []string, at scenario.Source) (scenario.App, error) {
	job := scenario.App{Submit: -1, Tasks: []scenario.Stage{{Duration: -1, Source: at}}, Source: at}
	for i, cell := range row {
		cell = strings.TrimSpace(cell)
		switch {
		case cell == "":
			continue
		case i >= len(r.columns):
			return job, fmt.Errorf("this row has %d cells, and the header has %d; put quotes around a value that holds %q",
				len(row), len(r.columns), r.delimiter)
		case !utf8.ValidString(cell) && r.columns[i].name != "":
			return job, errors.New("this row is not UTF-8; save the file as CSV UTF-8")
		case i == 0 && refuseSum(cell) != nil:
			return job, refuseSum(cell)
		}
		err := r.setCell(&job, r.columns[i], cell)
		if err != nil {
			return job, fmt.Errorf("%s: %w", r.columns[i].name, err)
		}
	}
	isKnown := func(c column) bool { return c.name != "" }
	if len(row) < len(r.columns) && slices.ContainsFunc(r.columns[len(row):], isKnown) {
		r.findings.Warnf(at, "short-row",
			"this row has %d cells, and the header has %d; the last ones count as empty", len(row), len(r.columns))
	}
	if job.Tasks[0].Duration < 0 {
		return job, errors.New("this row has no duration")
	}
	return job, nil
}

// setCell clones each text that it keeps, so that the rest of the row can be freed.
func (r *csvReader) setCell(job *scenario.App, c column, cell string) error {
	stage := &job.Tasks[0]
	switch c.name {
	case "":
	case "name":
		job.Name = strings.Clone(cell)
	case "user":
		job.User = strings.Clone(cell)
	case "queue":
		job.Queue = strings.Clone(cell)
	case "label":
		stage.Label = strings.Clone(cell)
	case "stage":
		stage.Name = strings.Clone(cell)
	case "submit":
		return r.setSubmit(job, c, cell)
	default:
		return r.setAmount(job, c, cell)
	}
	return nil
}

func (r *csvReader) setAmount(job *scenario.App, c column, cell string) error {
	stage := &job.Tasks[0]
	value, err := cellAmount(cell, c, r.delimiter)
	switch c.name {
	case "duration":
		stage.Duration = scenario.Duration(value)
	case "wait":
		job.Observed = &scenario.Observed{Wait: new(scenario.Duration(value))}
	case "tasks":
		stage.Count = new(int(value))
	case "priority":
		job.Priority = new(int(value))
	case "am_memory":
		job.AM = &scenario.AM{Unmanaged: value == 0, Resources: scenario.Resources{"memory": {Value: value}}}
	default:
		if stage.Resources == nil {
			stage.Resources = scenario.Resources{}
		}
		stage.Resources[c.name] = scenario.Quantity{Value: value}
	}
	return err
}

func (r *csvReader) setSubmit(job *scenario.App, c column, cell string) error {
	// No trace is 30 years long, so a number from here up is a Unix time.
	const leastUnixMs = 1e12
	t := r.trace
	date, isDate, err := cellDate(cell)
	ms := date.UnixMilli()
	if !isDate {
		ms, err = cellAmount(cell, c, r.delimiter)
	} else if len(t.Jobs) == 0 || t.IsLocalTime {
		// A date has no offset of its own if it means another moment in another zone.
		elsewhere, _ := units.ParseDate(cell, time.FixedZone("", -3600))
		t.IsLocalTime = !elsewhere.Equal(date)
		_, t.OffsetS = date.Zone()
	}
	if err != nil {
		return err
	}
	isDate = isDate || ms >= leastUnixMs
	if len(t.Jobs) > 0 && isDate != t.HasDates {
		return errors.New("some rows have a date, and others a time since the start")
	}
	job.Submit = scenario.Duration(ms)
	t.HasDates = isDate
	return nil
}

// add treats a row that has a stage, and the name of an earlier job, as that job's next stage.
func (r *csvReader) add(job scenario.App) bool {
	stage := job.Tasks[0]
	i, isKnown := r.byName[job.Name]
	if isKnown && stage.Name != "" {
		first := &r.trace.Jobs[i]
		if job.User != "" && job.User != first.User ||
			job.Queue != "" && job.Queue != first.Queue ||
			job.Submit >= 0 && job.Submit != first.Submit {
			r.findings.Errorf(job.Source, "bad-value",
				"this stage of %s has another user, queue or submit time than line %d", format.Quote(job.Name), first.Source.Line)
		}
		stage.After = []string{first.Tasks[len(first.Tasks)-1].Name}
		first.Tasks = append(first.Tasks, stage)
		return true
	}
	if job.Submit < 0 {
		r.findings.Errorf(job.Source, "bad-value", "this row has no submit time")
		return true
	}
	if job.Name == "" {
		job.Name = fmt.Sprint("job-", len(r.trace.Jobs)+1)
	}
	if stage.Name != "" {
		r.byName[job.Name] = len(r.trace.Jobs)
	}
	return r.trace.Add(job)
}

// copy empties the columns that are not read. They keep their titles, so that the copy gives the same warnings.
func (r *csvReader) copy(c *redact.Copy) []byte {
	rows := r.open(c.Open(c.Text))
	return copyRows(c, rows, func(row []string) []string {
		if slices.Equal(row, r.header) {
			rows.LazyQuotes = false
			return row
		}
		isAboveHeader := rows.LazyQuotes
		if isAboveHeader || isCommentRow(row) {
			c.OmitSome(redact.Comment, 1)
			return nil
		}
		for i := range min(len(row), len(r.columns)) {
			if r.columns[i].name == "" && row[i] != "" {
				c.Omit("column", strings.TrimSpace(r.header[i]))
				row[i] = ""
			}
		}
		return row
	})
}
