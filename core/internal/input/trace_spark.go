package input

import (
	"errors"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/input/sparklog"
	"github.com/fairground-sim/fairground/core/scenario"
)

var (
	logOpening = regexp.MustCompile(`^\s*\{(\s*"Event"\s*:|.*"Event"\s*:\s*"(SparkListener|org\.apache\.spark))`)
	// rolledName is the only thing that ties the files of a rolled log together.
	rolledName = regexp.MustCompile(`^events_(\d{1,9})_(.+?)(\.(zstd|lz4|snappy|lzf|gz))?(\.compact)?$`)
)

// logHeadBytes is how far into a file its first event must be named.
const logHeadBytes = 1024

func isEventLog(head []byte) bool { return logOpening.Match(head[:min(len(head), logHeadBytes)]) }

// isLogMarker knows the empty file in the folder of a rolled log.
func isLogMarker(name string) bool { return strings.HasPrefix(path.Base(name), "appstatus_") }

type eventLog struct {
	*sparklog.Log
	at scenario.Source
	// parts has the numbers of a rolled log's files.
	parts     map[int]bool
	compacted bool
}

func (l *loader) readPlainLog(t *trace, text []byte) {
	_ = l.readLog(t, t.at.File, l.reader(text)) // text in memory cannot fail
}

// readLog adds a file to its application's log, which belongs to the first trace that has a part of it.
func (l *loader) readLog(t *trace, name string, text io.Reader) error {
	key, part := "", 1
	if found := rolledName.FindStringSubmatch(path.Base(name)); found != nil {
		key = found[2]
		part, _ = strconv.Atoi(found[1])
	}
	log := l.traces.rolled[key]
	if log == nil {
		log = &eventLog{Log: sparklog.New(l.findings), at: scenario.Source{File: name}, parts: map[int]bool{}}
		earlier := t.complete
		t.dated, t.complete = true, func(seed int64) {
			if earlier != nil {
				earlier(seed)
			}
			l.addLogged(t, log)
		}
	}
	if key != "" {
		l.traces.rolled = overlayMap(l.traces.rolled, map[string]*eventLog{key: log})
	}
	log.Copy = l.copyLog(name)
	if log.parts[part] {
		log.Copy.Skip()
		l.findings.Warnf(scenario.Source{File: name}, "duplicate-file", "part %d of this log has been read from another file, so this one is left out", part)
		return nil
	}
	log.parts[part], log.compacted = true, log.compacted || strings.HasSuffix(name, ".compact")
	return log.Read(text, name)
}

func (l *loader) addLogged(t *trace, log *eventLog) {
	app, lastMs := log.App()
	if err := log.gap(); err != nil {
		l.findings.Errorf(log.at, "missing-file", "%v", err)
	} else if app == nil {
		l.findings.Errorf(log.at, "missing-key", "this Spark log has no SparkListenerApplicationStart; give all the files of a rolled log, under their own names")
	} else if l.addJob(t, *app) {
		t.seenUntil = append(t.seenUntil, lastMs)
	}
	if log.compacted {
		l.findings.Warnf(log.at, "compacted", "the History Server has compacted this log, which drops the jobs that had ended")
	}
}

func (log *eventLog) gap() error {
	parts := slices.Sorted(maps.Keys(log.parts))
	for i, part := range parts[1:] {
		if part != parts[i]+1 {
			return errors.New("this rolled log lacks its file events_" + strconv.Itoa(parts[i]+1) + "_…")
		}
	}
	return nil
}
