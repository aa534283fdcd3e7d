package input

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/scenario"
)

// jobColumns lists each column's name, and then its other spellings.
func jobColumns() [][]string {
	return [][]string{
		{"name", "job", "jobname", "jobid", "id", "app"}, {"user", "username"}, {"queue", "queuename"},
		{"submit", "submittime", "submitted", "arrival"}, {"duration", "taskduration", "runtime"}, {"tasks", "count", "containers"},
		{"memory", "mem"}, {"vcores", "cores", "cpus"}, {"am_memory", "ammemory"}, {"priority"}, {"label"}, {"stage"}, {"wait", "waittime"},
	}
}

// jobColumn is a header's cell, such as "Duration (min)". Its name is empty if it is not known.
type jobColumn struct{ name, unit string }

func readColumn(title string) jobColumn {
	parts := strings.FieldsFunc(strings.ToLower(title[:min(len(title), 100)]), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, spellings := range jobColumns() {
		if n := len(parts) - 1; slices.Contains(spellings, strings.Join(parts, "")) {
			return jobColumn{name: spellings[0]}
		} else if n > 0 && slices.Contains(spellings, strings.Join(parts[:n], "")) && unitOf(spellings[0], parts[n]) > 0 {
			return jobColumn{spellings[0], parts[n]}
		}
	}
	return jobColumn{}
}

// isJobsHeader wants two known columns, one of them a time. A SWIM trace's heading has a submit time too.
func isJobsHeader(row []string) bool {
	var names []string
	for _, title := range row[:min(len(row), 200)] {
		if strings.Contains(title, ": ") {
			return false
		} else if name := readColumn(title).name; name != "" {
			names = append(names, name)
		}
	}
	isSWIM := strings.Contains(strings.ToLower(strings.Join(row, "")), "shuf") || strings.Contains(strings.ToLower(strings.Join(row, "")), "gap")
	return len(names) >= 2 && (slices.Contains(names, "duration") || slices.Contains(names, "submit") && !isSWIM)
}

// jobsDelimiter returns what parts the columns of a CSV of jobs, or zero if the text is none.
func jobsDelimiter(text []byte) rune {
	lines := 0
	for line := range bytes.Lines(text) {
		if len(bytes.Trim(line, " \t\n,;")) == 0 {
			continue
		}
		for _, delimiter := range ",;\t|" {
			if row, err := delimitedRows(bytes.NewReader(line), delimiter).Read(); err == nil && isJobsHeader(row) {
				return delimiter
			}
		}
		if lines++; lines > maxHeadingLines {
			break
		}
	}
	return 0
}

// eachRow visits the rows that are not blank, until visit returns false.
func (l *loader) eachRow(t *trace, rows *csv.Reader, visit func(row []string, at scenario.Source) bool) {
	for at := t.at; !l.findings.Full(); {
		row, err := rows.Read()
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			at.Line = fault.StartLine
			l.findings.Errorf(at, "syntax", "this row cannot be read: %v", fault.Err)
			continue
		} else if err != nil {
			return
		}
		if at.Line, _ = rows.FieldPos(0); strings.TrimSpace(strings.Join(row, "")) != "" && !visit(row, at) {
			return
		}
	}
}

func delimitedRows(text io.Reader, delimiter rune) *csv.Reader {
	rows := csv.NewReader(text)
	rows.Comma, rows.Comment, rows.FieldsPerRecord, rows.ReuseRecord = delimiter, '#', -1, true
	rows.TrimLeadingSpace = delimiter != '\t'
	return rows
}

// refuseSum keeps a spreadsheet's last row from becoming a job.
func refuseSum(name string) error {
	if slices.Contains([]string{"total", "totals", "sum", "grand total"}, strings.ToLower(strings.TrimSuffix(name, ":"))) {
		return fmt.Errorf("%s looks like a spreadsheet's sum; remove the row, or rename the job", quoted(name))
	}
	return nil
}

type jobsReader struct {
	*loader
	trace     *trace
	delimiter rune
	header    []string
	columns   []jobColumn
	// byName indexes the jobs, where further rows can add stages to them.
	byName map[string]int
}

func (l *loader) readJobs(t *trace, text []byte) {
	r := &jobsReader{loader: l, trace: t, delimiter: jobsDelimiter(text), byName: map[string]int{}}
	rows := delimitedRows(l.reader(text), r.delimiter)
	// A job's name may start with #, and a title may hold a stray quote.
	rows.Comment, rows.LazyQuotes = 0, true
	l.eachRow(t, rows, func(row []string, at scenario.Source) bool {
		switch {
		case r.header == nil:
			rows.LazyQuotes = !isJobsHeader(row)
			return rows.LazyQuotes || r.readHeader(row, at)
		case slices.Equal(row, r.header), strings.HasPrefix(row[0], "#") && strings.Join(row[1:], "") == "":
			return true
		}
		job, err := r.job(row, at)
		if err != nil {
			l.findings.Errorf(at, "bad-value", "%v", err)
		}
		return err != nil || r.add(job)
	})
	l.keepBy(text, func(kept *redaction) []byte { return kept.jobs(r.delimiter, r.header, r.columns) })
	if len(t.jobs) == 0 && !l.findings.Failed() {
		l.findings.Errorf(t.at, "no-jobs", "no job follows the header")
	}
}

func (r *jobsReader) readHeader(row []string, at scenario.Source) bool {
	var known []string
	for _, spellings := range jobColumns() {
		known = append(known, spellings[0])
	}
	r.header = slices.Clone(row)
	seen := map[string]bool{}
	for _, title := range row {
		column := readColumn(title)
		switch title = strings.TrimSpace(title); {
		case seen[column.name] && column.name != "":
			r.findings.Errorf(at, "bad-value", "%s is a second column for %s; remove or rename one", quoted(title), column.name)
			return false
		case column.name != "" || title == "":
		case finding.Nearest(title, known) != "":
			r.findings.Warnf(at, "unknown-column", "the column %s is not read; did you mean %q?", quoted(title), finding.Nearest(title, known))
		default:
			r.findings.Warnf(at, "unknown-column", "the column %s is not read; those that are read are %s", quoted(title), strings.Join(known, ", "))
		}
		r.columns, seen[column.name] = append(r.columns, column), true
	}
	for _, name := range []string{"submit", "duration"} {
		if !seen[name] {
			r.findings.Errorf(at, "missing-key", "a CSV of jobs needs the column %q", name)
		}
	}
	return seen["submit"] && seen["duration"]
}

// job reads a row as a job of one stage. Its Submit is negative if the cell is empty.
func (r *jobsReader) job(row []string, at scenario.Source) (scenario.App, error) {
	job := scenario.App{Submit: -1, Tasks: []scenario.Stage{{Duration: -1, Source: at}}, Source: at}
	for i, cell := range row {
		if cell = strings.TrimSpace(cell); cell == "" {
			continue
		} else if i >= len(r.columns) {
			return job, fmt.Errorf("this row has %d cells, and the header has %d; put quotes around a value that holds %q", len(row), len(r.columns), r.delimiter)
		} else if !utf8.ValidString(cell) && r.columns[i].name != "" {
			return job, errors.New("this row is not UTF-8; save the file as CSV UTF-8")
		} else if err := refuseSum(cell); err != nil && i == 0 {
			return job, err
		} else if err := r.setCell(&job, r.columns[i], cell); err != nil {
			return job, fmt.Errorf("%s: %w", r.columns[i].name, err)
		}
	}
	if len(row) < len(r.columns) && slices.ContainsFunc(r.columns[len(row):], func(c jobColumn) bool { return c.name != "" }) {
		r.findings.Warnf(at, "short-row", "this row has %d cells, and the header has %d; the last ones count as empty", len(row), len(r.columns))
	}
	if job.Tasks[0].Duration < 0 {
		return job, errors.New("this row has no duration")
	}
	return job, nil
}

func (r *jobsReader) setCell(job *scenario.App, column jobColumn, cell string) error {
	stage := &job.Tasks[0]
	if text := map[string]*string{"name": &job.Name, "user": &job.User, "queue": &job.Queue, "label": &stage.Label, "stage": &stage.Name, "": new("")}[column.name]; text != nil {
		*text = strings.Clone(cell)
		return nil
	}
	if column.name == "submit" {
		return r.setSubmit(job, column, cell)
	}
	value, err := cellAmount(cell, column, r.delimiter)
	switch column.name {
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
		stage.Resources = overlayMap(stage.Resources, scenario.Resources{column.name: {Value: value}})
	}
	return err
}

func (r *jobsReader) setSubmit(job *scenario.App, column jobColumn, cell string) (err error) {
	// No trace is 30 years long, so such a number is a Unix time.
	const unixMs = 1e12
	date, isDate, err := cellDate(cell)
	ms := date.UnixMilli()
	if !isDate {
		ms, err = cellAmount(cell, column, r.delimiter)
	} else if len(r.trace.jobs) == 0 || r.trace.wallClock {
		// A date has no offset of its own if another zone makes another moment of it.
		elsewhere, _ := ParseDate(cell, time.FixedZone("", -3600))
		r.trace.wallClock = !elsewhere.Equal(date)
		_, r.trace.offsetS = date.Zone()
	}
	if isDate = isDate || ms >= unixMs; err == nil && len(r.trace.jobs) > 0 && isDate != r.trace.dated {
		return errors.New("some rows have a date, and others a time since the start")
	} else if err == nil {
		job.Submit, r.trace.dated = scenario.Duration(ms), isDate
	}
	return err
}

// add takes a row that names a stage of an earlier row's job for that job's next stage.
func (r *jobsReader) add(job scenario.App) bool {
	stage := job.Tasks[0]
	if i, known := r.byName[job.Name]; known && stage.Name != "" {
		first := &r.trace.jobs[i]
		if cmp.Or(job.User, first.User) != first.User || cmp.Or(job.Queue, first.Queue) != first.Queue || job.Submit >= 0 && job.Submit != first.Submit {
			r.findings.Errorf(job.Source, "bad-value", "this stage of %s has another user, queue or submit time than line %d", quoted(job.Name), first.Source.Line)
		}
		stage.After = []string{first.Tasks[len(first.Tasks)-1].Name}
		first.Tasks = append(first.Tasks, stage)
		return true
	}
	if job.Submit < 0 {
		r.findings.Errorf(job.Source, "bad-value", "this row has no submit time")
		return true
	}
	if job.Name = cmp.Or(job.Name, fmt.Sprint("job-", len(r.trace.jobs)+1)); stage.Name != "" {
		r.byName[job.Name] = len(r.trace.jobs)
	}
	return r.addJob(r.trace, job)
}
