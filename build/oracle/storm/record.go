package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/build/oracle/internal/timeout"
)

const (
	recordingFile = "testdata/storm.json.gz"
	recorded      = 200
)

// recording is one of Storm's answers, kept so that tests need no Java.
type recording struct {
	Seed       uint64   `json:"seed"`
	Decimal    bool     `json:"decimal"`
	Question   question `json:"question"`
	Times      []int64  `json:"times"`
	Transcript []string `json:"transcript"`
}

// record writes every one of the first seeds, whether or not Fairground agrees. Of each five, one has decimal amounts and one Flux files.
func (r *runner) record(ctx context.Context) error {
	var all []recording
	for seed := uint64(1); seed <= recorded; seed++ {
		next := recording{Seed: seed, Decimal: seed%5 == 0}
		next.Question = generate(seed, next.Decimal)
		if seed%5 == 1 {
			next.Question = generateFlux(seed)
		}
		var want answer
		err := timeout.Run(ctx, fmt.Sprint("seed ", seed), r.series.Limit, func(ctx context.Context) error {
			return r.storm.Ask(ctx, next.Question, &want)
		})
		if err != nil {
			return err
		}
		next.Times, next.Transcript = want.times(), want.transcript(!next.Decimal)
		all = append(all, next)
	}
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // The level is valid.
	if err := errors.Join(json.NewEncoder(packer).Encode(all), packer.Close()); err != nil {
		return err
	}
	return os.WriteFile(home+"/"+recordingFile, packed.Bytes(), 0o644)
}
