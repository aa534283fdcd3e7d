package input

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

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

	// swfNodeProcessors stands in where the header gives no number of nodes.
	swfNodeProcessors = 16
)

var (
	swfOpening = regexp.MustCompile(`(?m)\A\s*(;.*\n\s*)*(;\s*(Version|Computer|MaxJobs|MaxRecords|MaxProcs|MaxNodes)\s*:|(-?[\d.]+[ \t]+){17}-?[\d.]+[ \t]*$)`)
	swfHeader  = regexp.MustCompile(`^;\s*(MaxProcs|MaxNodes)\s*:\s*(\d{1,9})\b`)
	swfStart   = regexp.MustCompile(`^;\s*UnixStartTime\s*:\s*([1-9]\d{8,9})\b`)
)

func isSWF(head []byte) bool { return swfOpening.Match(head) }

func (l *loader) readSWF(t *trace, text []byte) {
	l.keepBy(text, (*redaction).swf)
	var unrun omissions
	at, header, sizes := t.at, map[string]int64{}, map[int64]scenario.Resources{}
	largest := int64(mibInGiB)
	for line := range bytes.Lines(text) {
		if at.Line++; at.Line%256 == 0 && l.Pause != nil {
			l.Pause()
		}
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == ';' {
			if found := swfHeader.FindSubmatch(line); found != nil {
				header[string(found[1])], _ = strconv.ParseInt(string(found[2]), 10, 64)
			}
			if found := swfStart.FindSubmatch(line); found != nil {
				seconds, _ := strconv.ParseInt(string(found[1]), 10, 64)
				t.start = asDate(time.Unix(seconds, 0).UTC())
			}
			continue
		}
		row, err := swfRow(string(line))
		if err != nil {
			if l.findings.Errorf(at, "bad-value", "%v", err); l.findings.Full() {
				return
			}
			continue
		}
		processors := firstKnown(row[swfProcessors], row[swfAskedProcessors])
		if row[swfRun] <= 0 || processors < 1 {
			unrun.add(at)
			continue
		}
		memory := cmp.Or(int64(math.Ceil(firstKnown(row[swfAskedKB], row[swfUsedKB])/1024)), mibInGiB)
		if largest = max(largest, memory); sizes[memory] == nil {
			sizes[memory] = containerSize(memory, 1)
		}
		job := swfApp(&row, at)
		job.Tasks = []scenario.Stage{{Count: new(int(processors)), Resources: sizes[memory], Duration: fromSeconds(row[swfRun]), Source: at}}
		if t.turns = append(t.turns, int(row[swfGroup])); !l.addJob(t, job) {
			return
		}
	}
	t.nodes = swfNodes(cmp.Or(header["MaxProcs"], header["MaxNodes"]), header["MaxNodes"], largest, t.at)
	l.warnOf(&unrun, "skipped-job", "a job with no run time or no processors is left out")
}

func swfRow(line string) (row [swfColumns]float64, err error) {
	cells := strings.Fields(line)
	if len(cells) != swfColumns {
		return row, fmt.Errorf("this row has %d fields, and the Standard Workload Format has %d", len(cells), swfColumns)
	}
	for i, cell := range cells {
		if row[i], err = strconv.ParseFloat(cell, 64); err != nil || !(row[i] >= -1 && row[i] <= math.MaxUint32) {
			return row, fmt.Errorf("field %d must be a number from 0 to %d, or -1 if it is unknown, not %s", i+1, int64(math.MaxUint32), quoted(cell))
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
	job := scenario.App{Name: fmt.Sprint("job-", int64(row[swfJob])), Submit: fromSeconds(row[swfSubmit]), AM: &scenario.AM{Unmanaged: true}, Source: at}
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
	nodes = min(cmp.Or(nodes, ceilDiv(processors, swfNodeProcessors)), processors, workload.MaxNodes)
	add := func(name string, count, vcores int64) {
		if count > 0 {
			size := containerSize(min(ceilDiv(memory, mibInGiB)*mibInGiB*vcores, maxAmount), vcores)
			groups = append(groups, scenario.NodeGroup{Name: name, Count: new(int(count)), Resources: size, Source: at})
		}
	}
	if nodes > 0 {
		add("node", nodes-processors%nodes, processors/nodes)
		add("larger", processors%nodes, processors/nodes+1)
	}
	return groups
}
