package input

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fairground-sim/fairground/core/internal/input/xmltree"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

const readableKinds = "docs/reference/files.md lists the files that Fairground reads"

// parse reads a file of any kind. It returns nil if the file cannot be read.
func (l *loader) parse(in *input) *scenario.Scenario {
	whole := scenario.Source{File: in.Name}
	if len(in.Data) > MaxFileBytes {
		l.findings.Errorf(whole, "limit", "the file is over %d MiB, which is the limit", MaxFileBytes>>20)
		return nil
	}
	if isModule(in.Data) {
		l.keepBy(in.Data, keepWhole)
		return looseModule(in)
	} else if isPacked(in.Data) {
		return l.parsePacked(in)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), in.Data)
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	switch body, readTrace := bytes.TrimSpace(text), traceReader(text); {
	case err != nil || bytes.IndexByte(text, 0) >= 0:
		in.unknown = "this is not text; unpack it if it is compressed, or save it as UTF-8"
	case len(body) == 0 && isLogMarker(in.Name):
		l.keepBy(text, keepWhole)
	case len(body) == 0:
		in.unknown = "the file is empty"
	case isStub(text):
		l.parseStub(in, text)
	case readTrace != nil:
		return l.parseTraceText(in.Name, text, readTrace)
	case l.isTemplate(in, text):
	case isReply(body):
		in.form = hadoopFile
		return l.parseJSONReply(in.Name, text)
	case isSLSNodes(body):
		return l.parseSLSNodes(in.Name, text)
	case isAssignments(text):
		in.form = properties
		return l.parseAssignments(in.Name, text)
	case body[0] == '<':
		return l.parseXML(in, text)
	case swimDelimiter(text) != 0:
		return l.parseTraceText(in.Name, text, (*loader).readSWIM)
	case len(text) > MaxYAMLBytes:
		l.findings.Errorf(whole, "limit", "the file is not a trace, and is over %d MiB, which is the limit for YAML and JSON", MaxYAMLBytes>>20)
	default:
		return l.parseYAML(in, text)
	}
	return nil
}

func (l *loader) parseXML(in *input, text []byte) *scenario.Scenario {
	start := scenario.Source{File: in.Name, Line: 1}
	root := xmltree.Parse(l.reader(text), start, l.findings)
	l.keepXML(text, root)
	switch {
	case root == nil:
	case root.Name == "configuration" || root.Name == "property":
		in.form = hadoopFile
		return l.parseConfiguration(in, root, text)
	case root.Name == "nodes" || root.Name == "scheduler":
		in.form = hadoopFile
		return l.parseXMLReply(root)
	case root.Name == "apps":
		return l.parseAppsXML(root)
	case root.Name == "allocations":
		in.form = allocationFile
		return &scenario.Scenario{Allocations: &scenario.Allocations{XML: string(text), Source: start}}
	default:
		in.unknown = "its root element is <" + root.Name + ">; Fairground reads <configuration> and <allocations>"
	}
	return nil
}

func (l *loader) parseYAML(in *input, text []byte) *scenario.Scenario {
	root := yamltree.Parse(l.reader(yamltree.JoinSurrogates(text)), in.Name, isReadByStorm, l.findings)
	l.keepYAML(text, root)
	switch {
	case root == nil:
	case isReservation(root):
		return l.parseReservation(root)
	case isProfiles(root):
		in.form = profilesFile
		return l.parseProfiles(root)
	case isStormPage(root):
		return l.parseStormPage(in, root)
	case isFlux(root):
		return l.parseFlux(in, root)
	case isScenario(root):
		return l.parseScenario(in, root)
	case classifications(root) != nil:
		return l.parseEMR(root)
	case isYARNProperties(root):
		in.form = properties
		return l.parseYARNProperties(root)
	case isStormConfig(root):
		in.form = stormYAML
		return l.parseStormConfig(root)
	case root.Kind == yamltree.Map && len(root.Items) > 0:
		in.unknown = "it starts with the key " + quoted(root.Items[0].Key) + ", and has none of a scenario's; " + readableKinds
	case root.Kind == yamltree.Null:
		in.unknown = "the file holds only comments"
	default:
		in.unknown = "this is not a scenario, a configuration or a trace; " + readableKinds
	}
	return nil
}

// quoted shows a piece of the user's text in a message, cut short if it is long.
func quoted(text string) string {
	const most = 80
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return `"` + text + `"`
}

// reader feeds a parser, and pauses between its reads.
func (l *loader) reader(text []byte) io.Reader { return pausingReader{bytes.NewReader(text), l.Pause} }

type pausingReader struct {
	text  io.Reader
	pause func()
}

func (r pausingReader) Read(into []byte) (int, error) {
	if r.pause != nil {
		r.pause()
	}
	return r.text.Read(into)
}
