package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core/secrettest"
)

// leftOutNote is all that a command prints with --server and not without.
var leftOutNote = regexp.MustCompile(`(?m)^.*: note: left out .*\n`)

func TestCommandsSendNoSecretAndSaySo(t *testing.T) {
	bodies := make(chan []byte, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- body
		w.WriteHeader(http.StatusTeapot)
	}))
	defer server.Close()
	dir := t.TempDir()
	for _, file := range secrettest.Samples()[0].Files {
		must(t, os.WriteFile(filepath.Join(dir, file.Name), file.Data, 0o666))
	}
	const rest = " capacity-scheduler.xml work.yaml "
	for command, isSent := range map[string]string{
		"run core-site.xml yarn-site.xml" + rest:                                                     "site.largest.gold",
		"explain --app etl core-site.xml" + rest:                                                     "root.queues",
		"check" + rest + "--from core-site.xml":                                                      "root.queues",
		"compare yarn-site.xml core-site.xml --with" + rest:                                          "site.smallest",
		"sweep" + rest + "--variants core-site.xml,yarn-site.xml":                                    "site.smallest",
		"sweep core-site.xml" + rest + "--set yarn.scheduler.minimum-allocation-mb=${site.smallest}": "site.smallest",
	} {
		outcome := outcomeOf(t, dir, append(strings.Fields(command), "--server", server.URL)...)
		select {
		case body := <-bodies:
			if secrettest.Holds(body) || !strings.Contains(string(body), isSent) {
				t.Errorf("%s sent\n%s", command, body)
			}
		default:
			t.Errorf("%s sent nothing", command)
		}
		notes := strings.Join(leftOutNote.FindAllString(outcome, -1), "")
		if !strings.Contains(notes, "core-site.xml: note:") || !strings.Contains(notes, "fs.s3a.secret.key") || strings.Contains(outcome, secrettest.Mark) {
			t.Errorf("%s said %s", command, outcome)
		}
	}
}
