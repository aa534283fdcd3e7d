package trace

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/jobs"
	"github.com/fairground-sim/fairground/core/internal/input/redact"
	"github.com/fairground-sim/fairground/core/internal/input/redact/blank"
	"github.com/fairground-sim/fairground/core/internal/input/units"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/scenario"
)

// The Standard Workload Format's columns that are read, of its 18. A value of -1 is unknown.
const (
	swfJob             = 0
	swfSubmit          = 1
	swfWait            = 2
	swfRun             = 3
	swfProcessors      = 4
	swfUsedKB          = 6
	swfAskedProcessors = 7
	swfAskedKB         = 9
	swfUser            = 11
	swfGroup           = 12
	swfColumns         = 18

	// swfNodeProcessors is assumed if the header gives no number of nodes.
	swfNodeProcessors = 16
)

var (
	swfOpening = regexp.MustCompile(
		`(?m)\A\s*(;.*\n\s*)*(;\s*(Version|Computer|MaxJobs|MaxRecords|MaxProcs|MaxNodes)\s*:|(-?[\d.]+[ \t]+){17}-?[\d.]+[ \t]*$)`)
	swfHeader = regexp.MustCompile(`^;\s*(MaxProcs|MaxNodes)\s*:\s*(\d{1,9})\b`)
	swfStart  = regexp.MustCompile(`^;\s*UnixStartTime\s*:\s*([1-9]\d{8,9})\b`)
)

// IsSWF recognises the Standard Workload Format of the Parallel Workloads Archive.
func IsSWF(file *format.File) bool { return swfOpening.Match(file.Head(format.SampleBytes)) }

// ReadSWF gives each job one task for each of its processors.
func ReadSWF(file *format.File, t *jobs.Trace) {
	file.Copy.Keep(file.Text, copySWF)
	var neverRan jobs.Occurrences
	at, header := file.Source(), map[string]int64{}
	sizes, largest := map[int64]scenario.Resources{}, int64(jobs.GiB)
	for line := range bytes.Lines(file.Text) {
		at.Line++
		if at.Line%256 == 0 {
			file.Pause()
		}
		line = bytes.TrimSpace(line)
		if len(line) == 0 || line[0] == ';' {
			readSWFHeader(line, header, t)
			continue
		}
		row, err := swfRow(string(line))
		if err != nil {
			file.Findings.Errorf(at, "bad-value", "%v", err)
			if file.Findings.Full() {
				return
			}
			continue
		}
		processors := firstKnown(row[swfProcessors], row[swfAskedProcessors])
		if row[swfRun] <= 0 || processors < 1 {
			neverRan.Add(at)
			continue
		}
		memory := cmp.Or(int64(math.Ceil(firstKnown(row[swfAskedKB], row[swfUsedKB])/1024)), jobs.GiB)
		largest = max(largest, memory)
		if sizes[memory] == nil {
			sizes[memory] = jobs.Size(memory, 1)
		}
		job := swfApp(&row, at)
		job.Tasks = []scenario.Stage{{
			Count:     new(int(processors)),
			Resources: sizes[memory],
			Duration:  fromSeconds(row[swfRun]),
			Source:    at,
		}}
		t.Turns = append(t.Turns, int(row[swfGroup]))
		if !t.Add(job) {
			return
		}
	}
	t.Nodes = swfNodes(cmp.Or(header["MaxProcs"], header["MaxNodes"]), header["MaxNodes"], largest, file.Source())
	neverRan.Warn(file.Findings, "skipped-job", "a job with no run time or no processors is left out")
}

func readSWFHeader(line []byte, header map[string]int64, t *jobs.Trace) {
	found := swfHeader.FindSubmatch(line)
	if found != nil {
		header[string(found[1])], _ = strconv.ParseInt(string(found[2]), 10, 64)
	}
	found = swfStart.FindSubmatch(line)
	if found != nil {
		seconds, _ := strconv.ParseInt(string(found[1]), 10, 64)
		t.Start = units.Date(time.Unix(seconds, 0).UTC())
	}
}

func swfRow(line string) (row [swfColumns]float64, err error) {
	cells := strings.Fields(line)
	if len(cells) != swfColumns {
		return row, fmt.Errorf("this row has %d fields, and the Standard Workload Format has %d", len(cells), swfColumns)
	}
	for i, cell := range cells {
		row[i], err = strconv.ParseFloat(cell, 64)
		if err != nil || math.IsNaN(row[i]) || row[i] < -1 || row[i] > math.MaxUint32 {
			return row, fmt.Errorf("field %d must be a number from 0 to %d, or -1 if it is unknown, not %s",
				i+1, int64(math.MaxUint32), format.Quote(cell))
		}
	}
	if row[swfSubmit] < 0 {
		return row, fmt.Errorf("field %d, the submit time, cannot be unknown", swfSubmit+1)
	}
	return row, nil
}

func firstKnown(a, b float64) float64 { return cmp.Or(max(a, 0), max(b, 0)) }

func fromSeconds(seconds float64) scenario.Duration {
	return scenario.Duration(math.Round(seconds * 1000))
}

// swfApp has no AM, as a batch system runs none.
func swfApp(row *[swfColumns]float64, at scenario.Source) scenario.App {
	job := scenario.App{
		Name:   fmt.Sprint("job-", int64(row[swfJob])),
		Submit: fromSeconds(row[swfSubmit]),
		AM:     &scenario.AM{Unmanaged: true},
		Source: at,
	}
	if row[swfUser] >= 0 {
		job.User = fmt.Sprint("user-", int64(row[swfUser]))
	}
	if row[swfWait] >= 0 {
		job.Observed = &scenario.Observed{Wait: new(fromSeconds(row[swfWait])), Elapsed: new(fromSeconds(row[swfWait] + row[swfRun]))}
	}
	return job
}

// swfNodes spreads the processors evenly, each with the memory that the largest job needs.
func swfNodes(processors, nodes, memory int64, at scenario.Source) (groups []scenario.NodeGroup) {
	nodes = min(cmp.Or(nodes, jobs.CeilDiv(processors, swfNodeProcessors)), processors, workload.MaxNodes)
	add := func(name string, count, vcores int64) {
		if count > 0 {
			size := jobs.Size(min(jobs.CeilDiv(memory, jobs.GiB)*jobs.GiB*vcores, units.MaxAmount), vcores)
			groups = append(groups, scenario.NodeGroup{Name: name, Count: new(int(count)), Resources: size, Source: at})
		}
	}
	if nodes > 0 {
		add("node", nodes-processors%nodes, processors/nodes)
		add("larger", processors%nodes, processors/nodes+1)
	}
	return groups
}

// swfHeaderName matches the comments by which a trace is recognised. A copy keeps these without their values.
var swfHeaderName = regexp.MustCompile(`^;\s*(Version|Computer|MaxJobs|MaxRecords|MaxProcs|MaxNodes)\s*:`)

func copySWF(c *redact.Copy) (kept []byte) {
	for line := range bytes.Lines(c.Text) {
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
			read = swfHeaderName.Find(comment)
		}
		if len(read) < len(comment) {
			c.OmitSome(redact.Comment, 1)
		}
		kept = append(kept, read...)
		kept = append(kept, blank.LineBreaks(line)...)
	}
	return kept
}
