package main

import (
	"context"
	"os"

	"github.com/fairground-sim/fairground/build/oracle/internal/jvm"
	"github.com/fairground-sim/fairground/build/oracle/yarn/internal/spec"
	"github.com/fairground-sim/fairground/core/report"
)

// question is one run for both sides. Its fields are those of Question.java.
type question struct {
	Scenario           *spec.Scenario `json:"scenario"`
	ConfigurationFiles []string       `json:"configurationFiles,omitempty"`
	ProfilesFile       string         `json:"profilesFile,omitempty"`
	UntilMs            int64          `json:"untilMs"`
	HashSeed           int            `json:"hashSeed,omitempty"`
	Views              bool           `json:"views,omitempty"`
	Timed              bool           `json:"timed,omitempty"`
}

// answer is what one side did. Its fields are those of Answer.java.
type answer struct {
	Refusal   string            `json:"refusal,omitempty"`
	Crash     *note             `json:"crash,omitempty"`
	Decisions []report.Decision `json:"decisions,omitempty"`
	Snapshots []snapshot        `json:"snapshots,omitempty"`
	Notes     []note            `json:"notes,omitempty"`
	// HashedByIdentity says that another HashSeed might give another answer.
	HashedByIdentity bool `json:"hashedByIdentity,omitempty"`
	// Views has the REST API's replies, if the question asked for them.
	Views  map[string]any `json:"views,omitempty"`
	Timing *timing        `json:"timing,omitempty"`
}

type note struct {
	TimeMs int64  `json:"timeMs"`
	Text   string `json:"text"`
}

// snapshot holds the queues' figures from TimeMs until the next snapshot.
type snapshot struct {
	TimeMs int64   `json:"timeMs"`
	Queues figures `json:"queues"`
}

// figures are keyed by a queue's path or "app NAME", and then by a name such as "guaranteed", "max@LABEL" or "fairShare".
type figures map[string]map[string]report.Resources

type hadoop struct{ *jvm.Program }

// openHadoop prepares the Java program. With a log level, it writes Hadoop's log to standard error.
func openHadoop(ctx context.Context, logLevel string) (hadoop, error) {
	// An empty hosts file keeps the JVM from asking any name server.
	program, err := jvm.Open(ctx, "build/oracle/hadoop", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx1g",
		"-XX:-OmitStackTraceInFastThrow", "-Djdk.net.hosts.file="+os.DevNull)
	if err == nil && logLevel != "" {
		program.Flags, program.Fresh = append(program.Flags, "-Doracle.log="+logLevel), true
	}
	return hadoop{program}, err
}

func (h hadoop) ask(ctx context.Context, q question) (*answer, error) {
	var a answer
	return &a, h.Ask(ctx, q, &a)
}
