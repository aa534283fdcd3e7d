package main

import (
	"compress/gzip"
	"os"
	"testing"

	json "github.com/goccy/go-json"
)

func TestFairgroundGivesStormsRecordedAnswers(t *testing.T) {
	file, err := os.Open(recordingFile)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var all []recording
	if err := json.NewDecoder(text).Decode(&all); err != nil || len(all) != recorded {
		t.Fatalf("%d recordings, want %d: %v", len(all), recorded, err)
	}
	for _, r := range all {
		got, err := askTwin(t.Context(), r.Question, r.Times)
		if err != nil {
			t.Fatalf("seed %d: %v", r.Seed, err)
		}
		if differs := difference(r.Transcript, got.transcript(!r.Decimal)); differs != "" {
			t.Errorf("seed %d differs:\n%s", r.Seed, differs)
		}
	}
}
