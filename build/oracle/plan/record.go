package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/build/oracle/internal/jvm"
	"github.com/fairground-sim/fairground/build/oracle/internal/timeout"
	"github.com/fairground-sim/fairground/core/report"
)

const recordingFile = "testdata/plan.json.gz"

// recording is one of Hadoop's answers, kept so that tests need no Java.
type recording struct {
	Seed      uint64            `json:"seed"`
	Question  question          `json:"question"`
	Decisions []report.Decision `json:"decisions"`
}

// writeRecordings records the first seeds, whether or not Fairground agrees.
func writeRecordings(ctx context.Context, hadoop *jvm.Program, limit time.Duration) error {
	var recordings []recording
	for seed := uint64(1); seed <= recorded; seed++ {
		q, want := generate(seed), answer{}
		err := timeout.Run(ctx, fmt.Sprint("seed ", seed), limit, func(ctx context.Context) error { return hadoop.Ask(ctx, q, &want) })
		if err != nil {
			return err
		}
		recordings = append(recordings, recording{seed, q, want.Decisions})
	}
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // The level is valid.
	return errors.Join(json.NewEncoder(packer).Encode(recordings), packer.Close(), os.WriteFile("build/oracle/plan/"+recordingFile, packed.Bytes(), 0o644))
}
