package main

import (
	_ "embed"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

const knownFile = "build/oracle/yarn/known-differences.yaml"

//go:embed known-differences.yaml
var knownText []byte

// knownDifferences is keyed by a scenario's name, such as "plans-153" or "views/allocation-7".
type knownDifferences map[string]struct {
	Cause string `yaml:"cause"`
	// Difference is what the oracle prints, so that another difference in the same scenario is noticed.
	Difference string `yaml:"difference"`
}

func readKnownDifferences() (known knownDifferences, err error) {
	err = yaml.Unmarshal(knownText, &known)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", knownFile, err)
	}
	return known, nil
}

// check reports whether a scenario differs exactly as listed, and gives a message if it is listed at all.
// Found is empty if the two sides agree.
func (known knownDifferences) check(name, found string) (expected bool, message string) {
	entry, listed := known[name]
	was := strings.TrimSpace(entry.Difference)
	switch {
	case !listed:
		return found == "", ""
	case found == was:
		return true, fmt.Sprintf("%s has a known difference. %s\n", name, entry.Cause)
	case found == "":
		return false, fmt.Sprintf("%s: the known difference has gone. Delete it from %s.\n", name, knownFile)
	}
	return false, fmt.Sprintf("%s: the known difference has changed.\n  was: %s\n  now: %s\n", name, was, found)
}

// isExpected prints what the list says of a scenario's result, and counts a result that it does not predict.
func (r *runner) isExpected(name, found string) bool {
	expected, message := r.known.check(name, found)
	fmt.Print(message)
	if !expected {
		r.unexpected++
	}
	return expected
}
