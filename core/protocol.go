package core

import (
	"strings"

	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/report/yarnview"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Request is one message to an Engine, sent as JSON. Exactly one field is set.
// docs/dev/protocol.md describes the exchange.
type Request struct {
	// Load reads files and starts a run at time zero, in place of any other.
	Load *Input `json:"load,omitempty"`
	// Check reads files and answers with their findings. It needs no nodes.
	Check *CheckRequest `json:"check,omitempty"`
	// Step advances the run by a bounded amount of work.
	Step *StepRequest `json:"step,omitempty"`
	// Seek takes the run back to a moment that it has passed: it restores a
	// checkpoint, and the steps that follow replay up to that moment.
	Seek     *SeekRequest   `json:"seek,omitempty"`
	Report   *struct{}      `json:"report,omitempty"`
	Series   *SeriesRequest `json:"series,omitempty"`
	Examples *struct{}      `json:"examples,omitempty"`

	Explain *ExplainRequest `json:"explain,omitempty"`
	Compare *CompareRequest `json:"compare,omitempty"`
	Align   *AlignRequest   `json:"align,omitempty"`
	Rest    *RestRequest    `json:"rest,omitempty"`
	// Inspect starts a plugin, and answers with its manifest. It needs no run.
	Inspect *scenario.File `json:"inspect,omitempty"`
	// Redact answers with Files that are fit to store or share, and with Findings on what was left out.
	Redact *RedactRequest `json:"redact,omitempty"`

	// View and Draft serve a program that shows a run, and changes its files.
	View  *ViewRequest  `json:"view,omitempty"`
	Draft *DraftRequest `json:"draft,omitempty"`
}

// Response answers a Request: with Error, or with the field that belongs to it.
type Response struct {
	Error *Error `json:"error,omitempty"`
	// Findings answers Check, and lists the warnings after Load.
	Findings []report.Finding `json:"findings,omitempty"`
	// Progress answers Load, Step, Seek and Explain.
	Progress *Progress      `json:"progress,omitempty"`
	Report   *report.Report `json:"report,omitempty"`
	Series   *report.Series `json:"series,omitempty"`
	Examples []Example      `json:"examples,omitempty"`

	// Queues answers Check, if the files describe nodes.
	Queues []report.Allowance `json:"queues,omitempty"`
	// Explanation answers Explain whenever a step has added to it, and at the last step.
	Explanation *report.Explanation `json:"explanation,omitempty"`
	Comparison  *report.Comparison  `json:"comparison,omitempty"`
	Alignment   *report.Alignment   `json:"alignment,omitempty"`
	Manifest    *report.Manifest    `json:"manifest,omitempty"`

	// Timeline and Occupancy answer View; Settings and Files answer Draft.
	Timeline  *report.Timeline  `json:"timeline,omitempty"`
	Occupancy *report.Occupancy `json:"occupancy,omitempty"`
	Settings  []report.Setting  `json:"settings,omitempty"`
	Files     []scenario.File   `json:"files,omitempty"`

	// Rest answers Rest at its last step.
	Rest *yarnview.Cluster `json:"rest,omitempty"`
}

// Input is the user's files, and the options that go with them.
type Input struct {
	// Files are recognised by content. docs/reference/files.md says how they combine.
	Files []scenario.File `json:"files"`
	// Common counts the first Files, which both sides of a comparison have. A side's
	// own configuration replaces theirs, even if only its scenario names it.
	Common int `json:"common,omitempty"`
	// Flat says that the files' folders are unknown, as after a drop in a
	// browser, so that a scenario finds them by base name.
	Flat bool `json:"flat,omitempty"`
	// Changes lie on top of the files. An Engine parses the files only once for a row of inputs that differ in these and in the options.
	Changes *Changes `json:"changes,omitempty"`
	// Until ends the run at a time such as "10m". Without it the run ends when
	// nothing more can change.
	Until string `json:"until,omitempty"`
	// Nodes and NodeSize, such as "memory=16Gi,vcores=8", replace the files' nodes.
	Nodes    int    `json:"nodes,omitempty"`
	NodeSize string `json:"nodeSize,omitempty"`
	// TraceQueues replaces the files' traceQueues.
	TraceQueues []string `json:"traceQueues,omitempty"`
	// Placement and Share are plugin modules. They replace those that the files give.
	Placement *scenario.File `json:"placement,omitempty"`
	Share     *scenario.File `json:"share,omitempty"`
	// Checkpoints keeps copies of the state, so that Seek is quick.
	Checkpoints bool `json:"checkpoints,omitempty"`
	// Decisions makes each step list the decisions that it made.
	Decisions bool `json:"decisions,omitempty"`
	// EveryHeartbeat runs even the heartbeats that can change nothing. It is
	// slower and gives the same report.
	EveryHeartbeat bool `json:"everyHeartbeat,omitempty"`
}

// StepRequest bounds one step.
type StepRequest struct {
	// Work is roughly a number of heartbeats. Zero is about 10 ms under wazero.
	// The size of the steps never changes the result.
	Work int `json:"work,omitempty"`
}

// SeekRequest names a moment of the run.
type SeekRequest struct {
	TimeMs int64 `json:"timeMs"`
}

// SeriesRequest asks for queues' use over the run so far.
type SeriesRequest struct {
	// Buckets is the most values wanted per queue, such as a chart's width in
	// pixels. Zero asks for all that were recorded.
	Buckets int `json:"buckets,omitempty"`
	// Resource defaults to memory, Label to the default partition, and Queues to all.
	Resource string   `json:"resource,omitempty"`
	Label    string   `json:"label,omitempty"`
	Queues   []string `json:"queues,omitempty"`
	// FromMs and ToMs narrow the series to the buckets that cover them. A ToMs of zero is the end.
	FromMs int64 `json:"fromMs,omitempty"`
	ToMs   int64 `json:"toMs,omitempty"`
}

// Progress says how far a run has come.
type Progress struct {
	Done bool `json:"done"`
	// Fraction estimates the share of the run that is behind, from 0 to 1.
	Fraction   float64 `json:"fraction"`
	TimeMs     int64   `json:"timeMs"`
	Containers int64   `json:"containers"`
	// Heartbeats counts the node heartbeats up to TimeMs, and Skipped those of
	// them that did not have to be run.
	Heartbeats int64 `json:"heartbeats"`
	Skipped    int64 `json:"skipped"`
	// Decisions lists this step's, if Input.Decisions asked for them.
	Decisions []report.Decision `json:"decisions,omitempty"`
}

// Example is a bundled scenario with its files.
type Example struct {
	Name  string          `json:"name"`
	Story string          `json:"story"`
	Files []scenario.File `json:"files"`
}

// ErrorKind says whose fault an Error is.
type ErrorKind string

// The kinds of error.
const (
	// Unreadable: a file or an option cannot be read, or is past a limit.
	Unreadable ErrorKind = "unreadable"
	// Refused: the real scheduler would not start with this configuration.
	Refused ErrorKind = "refused"
	// PolicyFailed: a policy gave an error or an impossible answer.
	PolicyFailed ErrorKind = "policy-failed"
	// BadRequest: the request itself is malformed or out of turn.
	BadRequest ErrorKind = "bad-request"
	// Internal: a fault in Fairground. The run is lost.
	Internal ErrorKind = "internal"
)

// Error is a request that failed. Findings holds at least one error.
type Error struct {
	Kind     ErrorKind        `json:"kind"`
	Findings []report.Finding `json:"findings"`
	// Missing lists the files that a scenario names and that were not sent, by
	// the names under which to send them.
	Missing []string `json:"missing,omitempty"`
}

// Error lists the findings, one on each line.
func (e *Error) Error() string {
	lines := make([]string, len(e.Findings))
	for i, f := range e.Findings {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}
