package export

import (
	"encoding/xml"
	"strings"

	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/display"
)

type junitSuites struct {
	XMLName  xml.Name   `xml:"testsuites"`
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Suite    junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Skipped    int             `xml:"skipped,attr"`
	Time       int             `xml:"time,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
	Out        string          `xml:"system-out"`
	Err        string          `xml:"system-err"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    int           `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
	Skipped *struct{}     `xml:"skipped"`
	Out     string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a comparison between the files a and b as a test report. Its
// properties are the settings that differ, and each expectation is a test case.
func JUnit(c *report.Comparison, a, b string) (string, error) {
	suite := junitSuite{
		Name: display.Text("fairground compare " + a + " " + b),
		Out:  display.Comparison(c, a, b), Err: display.Findings(display.FindingsOf(c)),
	}
	for _, change := range c.Changes {
		value := display.SettingValue(change.A) + " -> " + display.SettingValue(change.B)
		suite.Properties = append(suite.Properties, junitProperty{display.Text(change.Name), display.Text(value)})
	}
	if len(c.Changes) == 0 {
		suite.Properties = []junitProperty{{"settings", display.NoSettingDiffers}}
	}
	for _, e := range c.Expectations {
		test := junitCase{Name: caseName(e), Class: display.Text(e.File)}
		message := display.Text(e.Message)
		if e.Passed {
			test.Out = message
		} else {
			test.Failure = &junitFailure{Message: message, Type: e.Bound, Text: display.Text(display.PlaceOf(e)) + ": " + message}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, test)
	}
	// Jenkins treats a report with no test case as an error.
	if len(suite.Cases) == 0 {
		suite.Cases = []junitCase{{Name: "the scenario has no expectations", Class: "fairground", Skipped: &struct{}{}}}
		suite.Skipped = 1
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(junitSuites{Tests: suite.Tests, Failures: suite.Failures, Suite: suite}, "", "  ")
	return xml.Header + string(text) + "\n", err
}

// caseName contains no measured figure, so that a CI server can follow a case from run to run. The line number tells
// similar cases apart.
func caseName(e report.Expectation) string {
	parts := []string{e.Bound, "of", e.Metric}
	for _, part := range [][2]string{{"of", e.Resource}, {"of app", e.App}, {"of user", e.User}, {"in", e.Queue}} {
		if part[1] != "" {
			parts = append(parts, part[0], part[1])
		}
	}
	return display.Text(strings.Join(parts, " ") + " (line " + integer(e.Line) + ")")
}
