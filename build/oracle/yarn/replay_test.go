package main

import (
	"compress/gzip"
	"os"
	"testing"

	json "github.com/goccy/go-json"
)

func (s suite) recordings(t *testing.T) (recordings []recording) {
	t.Helper()
	file, err := os.Open(s.recordingFile())
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.NewDecoder(unpacked).Decode(&recordings); err != nil {
		t.Fatal(err)
	}
	return recordings
}

func TestFairgroundRepeatsHadoopsRecordedAnswers(t *testing.T) {
	for _, s := range suites {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			recordings := s.recordings(t)
			if len(recordings) != len(s.recordedSeeds()) {
				t.Fatalf("%d answers are recorded, want %d", len(recordings), len(s.recordedSeeds()))
			}
			for _, r := range recordings {
				for _, everyHeartbeat := range []bool{false, true} {
					got := runTwin(t.Context(), r.Question, everyHeartbeat)
					if d := compare(t.Context(), r.Question, r.Answer, got, s.byHoldings); d != nil {
						t.Errorf("seed %d, everyHeartbeat %t: %v", r.Seed, everyHeartbeat, d)
					}
				}
			}
		})
	}
}
