package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"os"

	json "github.com/goccy/go-json"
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
func (j *judge) record(ctx context.Context) error {
	var all []recording
	for seed := uint64(1); seed <= recorded; seed++ {
		r := recording{Seed: seed, Decimal: seed%5 == 0}
		if r.Question = generate(seed, r.Decimal); seed%5 == 1 {
			r.Question = generateFlux(seed)
		}
		var want answer
		if err := j.storm.Ask(ctx, r.Question, &want); err != nil {
			return err
		}
		r.Times, r.Transcript = want.times(), want.transcript(!r.Decimal)
		all = append(all, r)
	}
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid
	if err := errors.Join(json.NewEncoder(packer).Encode(all), packer.Close()); err != nil {
		return err
	}
	return os.WriteFile(home+"/"+recordingFile, packed.Bytes(), 0o644)
}
