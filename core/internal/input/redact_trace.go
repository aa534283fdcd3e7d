package input

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/blank"
	"github.com/fairground-sim/fairground/core/internal/input/sparklog"
	"github.com/fairground-sim/fairground/core/internal/known"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Writing to memory cannot fail, so no such error is checked in this file.

// rows copies a table. Keep returns what stays of a row, or nil.
func (r *redaction) rows(reader *csv.Reader, keep func(row []string) []string) []byte {
	var kept bytes.Buffer
	writer, line, changed := csv.NewWriter(&kept), 1, false
	writer.Comma = reader.Comma
	l := &loader{findings: &finding.List{}}
	l.eachRow(&trace{}, reader, func(row []string, at scenario.Source) bool {
		cells := keep(slices.Clone(row))
		changed = changed || !slices.Equal(cells, row)
		if cells != nil {
			kept.WriteString(strings.Repeat("\n", max(at.Line-line, 0)))
			_ = writer.Write(cells)
			writer.Flush()
			line = at.Line + 1 + strings.Count(strings.Join(cells, ""), "\n")
		}
		return true
	})
	if !changed && r.omitted.counts[aComment] == 0 {
		return r.text
	}
	return kept.Bytes()
}

// jobs copies a CSV of jobs. A column that is not read keeps its title, for the warning.
func (r *redaction) jobs(delimiter rune, header []string, columns []jobColumn) []byte {
	reader := delimitedRows(r.reader(r.text), delimiter)
	reader.Comment, reader.LazyQuotes = 0, true
	return r.rows(reader, func(row []string) []string {
		if slices.Equal(row, header) {
			reader.LazyQuotes = false
			return row
		} else if reader.LazyQuotes || strings.HasPrefix(row[0], "#") && strings.Join(row[1:], "") == "" {
			r.omitted.count(aComment, 1)
			return nil
		}
		for i, column := range columns[:min(len(row), len(columns))] {
			if column.name == "" && row[i] != "" {
				r.omitted.add("column", strings.TrimSpace(header[i]))
				row[i] = ""
			}
		}
		return row
	})
}

func (r *redaction) swim() []byte {
	r.omitted.count(aComment, bytes.Count(append([]byte("\n"), r.text...), []byte("\n#")))
	started := false
	return r.rows(delimitedRows(r.reader(r.text), swimDelimiter(r.text)), func(row []string) []string {
		if started = started || looksLikeJob(row); !started {
			r.omitted.count("heading", 1)
			return []string{known.Mask}
		}
		if len(row) > swimColumns {
			r.omitted.add("column", "those after the sixth")
		}
		return row[:min(len(row), swimColumns)]
	})
}

// swfSign is what a trace is recognised by, and so stays without its value.
var swfSign = regexp.MustCompile(`^;\s*(Version|Computer|MaxJobs|MaxRecords|MaxProcs|MaxNodes)\s*:`)

func (r *redaction) swf() (kept []byte) {
	for line := range bytes.Lines(r.text) {
		comment := bytes.TrimSpace(line)
		if !bytes.HasPrefix(comment, []byte(";")) {
			kept = append(kept, line...)
			continue
		}
		read := swfHeader.Find(comment)
		if read == nil {
			read = swfStart.Find(comment)
		}
		if read == nil {
			read = swfSign.Find(comment)
		}
		if len(read) < len(comment) {
			r.omitted.count(aComment, 1)
		}
		kept = append(append(kept, read...), blank.Breaks(line)...)
	}
	return kept
}

// logCopy is the copy of one file of a Spark log.
type logCopy struct {
	name string
	data bytes.Buffer
	// packer compresses into data, for a log that came compressed and may be too large to hold otherwise.
	packer *gzip.Writer
}

// copyLog returns where the events go that are read from a file. It returns nil in a run.
func (l *loader) copyLog(name string) *sparklog.Copy {
	r := l.redaction
	if r == nil {
		return nil
	}
	log := &logCopy{name: strings.TrimPrefix(name, r.original.Name+"/")}
	var out io.Writer = &log.data
	if isPacked(r.original.Data) {
		log.packer = gzip.NewWriter(out)
		out = log.packer
	}
	r.logs, r.copy = append(r.logs, log), (*redaction).sparkLogs
	return sparklog.NewCopy(out, func(property string) { r.omitted.add(aSetting, property) }, func() { r.omitted.count("detailed event", 1) })
}

// keepLogs is for a zip, which may hold no log at all.
func (l *loader) keepLogs() {
	if r := l.redaction; r != nil {
		r.logs, r.copy = []*logCopy{}, (*redaction).sparkLogs
	}
}

func (r *redaction) sparkLogs() []byte {
	for _, log := range r.logs {
		if log.packer != nil {
			_ = log.packer.Close()
		}
	}
	if !isZip(r.original.Data) {
		return r.logs[0].data.Bytes()
	}
	var kept bytes.Buffer
	archive := zip.NewWriter(&kept)
	for _, log := range r.logs {
		member, _ := archive.CreateHeader(&zip.FileHeader{Name: log.name})
		_, _ = member.Write(log.data.Bytes())
	}
	if len(r.logs) == 0 {
		// A zip is recognised by the header of its first member.
		_, _ = archive.CreateHeader(&zip.FileHeader{Name: ".empty"})
	}
	_ = archive.Close()
	return kept.Bytes()
}

func repacked(data []byte) []byte {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(data)
	_ = packer.Close()
	return packed.Bytes()
}
