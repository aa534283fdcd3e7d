package main

import (
	"compress/gzip"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/core/report/yarnview"
)

func TestViewsAreHadoopsInNameAndValue(t *testing.T) {
	file, err := os.Open(viewsFile)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var recordings []viewsRecording
	if err := json.NewDecoder(unpacked).Decode(&recordings); err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, r := range recordings {
		c, err := r.compare(t.Context())
		if err != nil {
			t.Fatalf("%s: %v", r.Name, err)
		}
		for _, d := range c.differences {
			t.Errorf("%s: %s", r.Name, d)
		}
		maps.Copy(seen, c.names)
	}

	visited := map[reflect.Type]bool{}
	var expectSeen func(reflect.Type)
	expectSeen = func(of reflect.Type) {
		if of.Kind() == reflect.Pointer || of.Kind() == reflect.Slice {
			expectSeen(of.Elem())
		} else if of.Kind() == reflect.Struct && !visited[of] {
			visited[of] = true
			for field := range of.Fields() {
				if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !seen[name] {
					t.Errorf("no recorded reply of Hadoop's confirms %s of %s", name, of.Name())
				}
				expectSeen(field.Type)
			}
		}
	}
	for view := range reflect.TypeFor[yarnview.Cluster]().Fields() {
		expectSeen(view.Type)
	}
}
