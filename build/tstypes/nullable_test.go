package main

import (
	"reflect"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core"
)

// The generated types promise that a list or a map is not null, unless its field is tagged as nullable.
func TestTheExamplesAnswersHaveNoUntaggedNull(t *testing.T) {
	engine := core.NewEngine(core.Host{})
	send := func(request core.Request) *core.Response {
		response, err := core.Send(t.Context(), engine, request)
		if err != nil {
			t.Fatal(err)
		}
		checkNulls(t, "Response", reflect.ValueOf(response), false)
		return response
	}
	finish := func(request core.Request) {
		for done := false; !done; {
			done = send(request).Progress.Done
		}
	}
	for _, example := range send(core.Request{Examples: &struct{}{}}).Examples {
		input := core.Input{Files: example.Files, Until: "10m", Checkpoints: true}
		send(core.Request{Check: &core.CheckRequest{Input: input}})
		send(core.Request{Load: &input})
		finish(core.Request{Step: &core.StepRequest{}})
		report := send(core.Request{Report: &struct{}{}}).Report
		send(core.Request{Series: &core.SeriesRequest{Buckets: 10}})
		send(core.Request{View: &core.ViewRequest{Timeline: &struct{}{}}})
		send(core.Request{View: &core.ViewRequest{Occupancy: &core.OccupancyRequest{}}})
		send(core.Request{Compare: &core.CompareRequest{Baseline: report}})
		if len(report.Apps) > 0 {
			finish(core.Request{Explain: &core.ExplainRequest{App: report.Apps[0].Name, NoFixes: true}})
		}
	}
}

func checkNulls(t *testing.T, path string, value reflect.Value, mayBeNil bool) {
	switch value.Kind() {
	case reflect.Pointer:
		checkNulls(t, path, value.Elem(), false)
	case reflect.Slice, reflect.Map:
		if value.IsNil() && !mayBeNil {
			t.Errorf(`%s is null: make it empty, or tag it with ts:"nullable"`, path)
		}
		for _, element := range value.Seq2() {
			checkNulls(t, path+"[]", element, false)
		}
	case reflect.Struct:
		for field, fieldValue := range value.Fields() {
			mayBeNil := strings.Contains(field.Tag.Get("json"), "omitempty") || field.Tag.Get("ts") == "nullable"
			checkNulls(t, path+"."+field.Name, fieldValue, mayBeNil)
		}
	}
}
