// Secretsamples prints the samples of core/secrettest as JSON, for the page's tests.
package main

import (
	"log"
	"os"
	"slices"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/core/scenario"
	"github.com/fairground-sim/fairground/core/secrettest"
)

func main() {
	samples := map[string][]scenario.File{}
	for _, sample := range slices.Concat(secrettest.Samples(), secrettest.Unreadable()) {
		samples[sample.Name] = sample.Files
	}
	err := json.NewEncoder(os.Stdout).Encode(map[string]any{"mark": secrettest.Mark, "samples": samples})
	if err != nil {
		log.Fatal(err)
	}
}
