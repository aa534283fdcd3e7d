package main

import (
	"compress/gzip"
	"os"
	"testing"

	json "github.com/goccy/go-json"
)

func TestFairgroundRepeatsHadoopsRecordedPlans(t *testing.T) {
	file, err := os.Open(recordingFile)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var recordings []recording
	if err := json.NewDecoder(unpacked).Decode(&recordings); err != nil || len(recordings) != recorded {
		t.Fatalf("%d answers are recorded, want %d: %v", len(recordings), recorded, err)
	}
	for _, r := range recordings {
		if got, _, err := runTwin(t.Context(), r.Question); err != nil {
			t.Errorf("seed %d: %v", r.Seed, err)
		} else if d := difference(r.Decisions, got); d != "" {
			t.Errorf("seed %d: %s", r.Seed, d)
		}
	}
}
