package input

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/scenario"
)

// A SWIM trace gives only bytes. These turn them into tasks.
const (
	bytesPerMap    = 128 << 20
	bytesPerReduce = 1 << 30
	maxReduces     = 1000
	taskStartMs    = 5000
	bytesPerSecond = 8 << 20
	// MapReduce's own priorities.
	mapPriority    = 20
	reducePriority = 10
)

const (
	// A row is a name and five figures. Any further columns name paths, and are not needed.
	swimColumns = 6
	// maxHeadingLines is how far down a file the first job may stand.
	maxHeadingLines = 10
	maxSWIMBytes    = 1 << 52
	maxSWIMSeconds  = 1 << 33
)

// swimDelimiter returns what parts the columns of a SWIM trace, or zero if the
// text is none. The format has tabs; a spreadsheet or an editor leaves the others.
func swimDelimiter(text []byte) rune {
	lines := 0
	for line := range bytes.Lines(text) {
		for _, delimiter := range "\t;, " {
			if row, err := delimitedRows(bytes.NewReader(line[:min(len(line), 4096)]), delimiter).Read(); err == nil && looksLikeJob(row) && !looksLikeYAML(row[0]) {
				return delimiter
			}
		}
		if lines++; lines > maxHeadingLines {
			break
		}
	}
	return 0
}

// looksLikeJob is lenient, so that a damaged first row is reported and not skipped as a heading.
func looksLikeJob(row []string) bool {
	figures := 0
	for _, cell := range row[1:min(len(row), swimColumns)] {
		if _, err := strconv.ParseFloat(strings.TrimSpace(cell), 64); err == nil {
			figures++
		}
	}
	return figures >= 3
}

// looksLikeYAML tells the start of a list of numbers, or of a key's value, from a job's name.
func looksLikeYAML(cell string) bool {
	return strings.ContainsAny(cell, "[{") || strings.Contains(cell+" ", ": ") || strings.TrimSpace(cell) == "-"
}

func (l *loader) readSWIM(t *trace, text []byte) {
	l.keepBy(text, (*redaction).swim)
	size, started := containerSize(2048, 1), false
	l.eachRow(t, delimitedRows(l.reader(text), swimDelimiter(text)), func(row []string, at scenario.Source) bool {
		if started = started || looksLikeJob(row); !started {
			l.findings.Warnf(at, "skipped-line", "this line is taken for a heading; the columns are read as name, submit time, gap, and input, shuffle and output bytes")
			return true
		}
		job, err := swimJob(row, size)
		if job.Source = at; err != nil {
			l.findings.Errorf(at, "bad-value", "%v", err)
		}
		return err != nil || l.addJob(t, job)
	})
}

func swimJob(row []string, size scenario.Resources) (scenario.App, error) {
	name := strings.TrimSpace(row[0])
	if len(row) < swimColumns {
		return scenario.App{}, fmt.Errorf("this row has %d columns, and a SWIM job has %d: name, submit time, gap, and input, shuffle and output bytes", len(row), swimColumns)
	} else if name == "" {
		return scenario.App{}, errors.New("this job has no name")
	} else if err := refuseSum(name); err != nil {
		return scenario.App{}, err
	}
	var figures [swimColumns - 1]int64
	for i, what := range [...]string{"submit time", "gap", "input size", "shuffle size", "output size"} {
		cell, most := strings.TrimSpace(row[i+1]), int64(maxSWIMBytes)
		if i == 0 {
			most = maxSWIMSeconds
		}
		var err error
		// Only plain digits will do: 1.000 may be a thousand, and 1.5E+11 has lost some.
		if figures[i], err = strconv.ParseInt(strings.TrimSuffix(cell, ".0"), 10, 64); err != nil || figures[i] < 0 || figures[i] > most {
			return scenario.App{}, fmt.Errorf("the %s, in column %d, must be a whole number from 0 to %d in plain digits, not %s", what, i+2, most, quoted(cell))
		}
	}
	input, shuffle, output := figures[2], figures[3], figures[4]
	job := scenario.App{Name: strings.Clone(name), Submit: scenario.Duration(figures[0] * 1000)}
	job.Tasks = append(job.Tasks, swimStage("map", nil, mapPriority, input, max(1, ceilDiv(input, bytesPerMap)), size))
	if shuffle > 0 {
		reduces := min(ceilDiv(shuffle+output, bytesPerReduce), maxReduces)
		job.Tasks = append(job.Tasks, swimStage("reduce", []string{"map"}, reducePriority, shuffle+output, reduces, size))
	}
	return job, nil
}

func swimStage(name string, after []string, priority int, bytes, tasks int64, size scenario.Resources) scenario.Stage {
	return scenario.Stage{
		Name: name, After: after, Priority: priority, Count: new(int(tasks)), Resources: size,
		Duration: scenario.Duration(taskStartMs + ceilDiv(bytes*1000, tasks*bytesPerSecond)),
	}
}

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }
