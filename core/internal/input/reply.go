package input

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/core/internal/input/xmltree"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

// reply is a value in a saved answer of the ResourceManager's REST API, JSON or XML.
// Its methods take nil for a value that is not there.
//
// It is not read as YAML: a large cluster's answers are over that limit, and
// Hadoop 2 writes a list as one key many times.
type reply yamltree.Node

const (
	maxReplyDepth  = 200
	maxReplyValues = 3_000_000
)

var replyOpening = regexp.MustCompile(`^\{\s*"(nodes"\s*:\s*(\{\s*("node"|\})|null\s*\})|scheduler"\s*:\s*\{|property"\s*:|properties"\s*:\s*\[)`)

func isReply(body []byte) bool { return replyOpening.Match(body[:min(len(body), 1000)]) }

// isBulk names the parts of an answer that are large, and tell only of the moment.
func isBulk(key string) bool {
	return slices.Contains([]string{"users", "resources", "health", "resourceUtilization", "allocationTags", "nodeAttributesInfo", "resourcesUsed"}, key) ||
		slices.Contains([]string{"resourceRequests", "clockSplits", "cpuUsages", "vmemKbytes", "physMemKbytes", "resourceUsageMetrics"}, key)
}

func (l *loader) newReplyReader(name string, text []byte) *replyReader {
	l.keepBy(text, (*redaction).replyJSON)
	r := &replyReader{Decoder: json.NewDecoder(l.reader(text)), text: text, at: scenario.Source{File: name, Line: 1}, follow: l.follow}
	r.UseNumber()
	return r
}

func (l *loader) parseJSONReply(name string, text []byte) *scenario.Scenario {
	r := l.newReplyReader(name, text)
	root, err := r.value(0, true)
	if _, after := r.Token(); err == nil && !errors.Is(after, io.EOF) {
		err = errors.New("there is more after its end")
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("it is cut short")
	} else if !utf8.Valid(text) {
		err, r.at.Line = errors.New("it is not UTF-8; save it as that"), 0
	}
	if err != nil {
		l.findings.Errorf(r.at, "syntax", "this answer of a ResourceManager cannot be read as JSON: %v", err)
		return nil
	}
	return l.parseReply((*reply)(root))
}

func (l *loader) parseXMLReply(root *xmltree.Element) *scenario.Scenario {
	return l.parseReply(&reply{Kind: yamltree.Map, Items: []*yamltree.Node{l.follow(elementAsNode(root))}, Source: root.Source})
}

func (l *loader) parseReply(root *reply) *scenario.Scenario {
	switch info := root.get("scheduler", "schedulerInfo"); {
	case root.get("nodes") != nil:
		return l.parseNodes(root.get("nodes"))
	case root.get("scheduler") == nil:
		return l.parseProperties(root)
	case info.get("rootQueue") != nil:
		return l.parseFairInfo(info.get("rootQueue"))
	case info.text("queueName") == "root":
		return l.parseCapacityInfo(info)
	default:
		l.findings.Errorf(root.Source, "unsupported", "this answer of /scheduler is neither the CapacityScheduler's nor the FairScheduler's; its type is %s", quoted(info.text("type")))
		return nil
	}
}

// parseProperties reads /ws/v1/cluster/scheduler-conf, and /conf?format=json.
func (l *loader) parseProperties(root *reply) *scenario.Scenario {
	sc := &scenario.Scenario{}
	for _, p := range slices.Concat(root.all("property"), root.all("properties")) {
		name, value := p.text("name")+p.text("key"), p.get("value")
		if name == "" {
			l.findings.Errorf(p.Source, "missing-key", "this property has no name")
		} else if value != nil && value.Text != "" {
			sc.Config = append(sc.Config, scenario.Property{Name: name, Value: value.Text, Source: p.Source})
		}
	}
	return sc
}

type replyReader struct {
	*json.Decoder
	text []byte
	// at is the place of the first counted bytes' end.
	at              scenario.Source
	counted, values int
	follow          func(*yamltree.Node) *yamltree.Node
}

// value reads one. It returns nil at the end of a list or a map, and does not fill one that is not kept.
func (r *replyReader) value(depth int, keep bool) (*yamltree.Node, error) {
	token, err := r.Token()
	if offset := min(int(r.InputOffset()), len(r.text)); offset > r.counted {
		r.at.Line, r.counted = r.at.Line+bytes.Count(r.text[r.counted:offset], []byte("\n")), offset
	}
	n := &yamltree.Node{Kind: yamltree.Scalar, Source: r.at}
	switch token := token.(type) {
	case json.Delim:
		if n.Kind = yamltree.List; token == '{' {
			n.Kind = yamltree.Map
		} else if token != '[' {
			return nil, nil
		}
		err = r.fill(n, depth+1, keep)
	case string:
		n.Text = strings.Clone(token)
	case json.Number:
		n.Text = strings.Clone(string(token))
	case bool:
		n.Text = strconv.FormatBool(token)
	default:
		n.Kind = yamltree.Null
	}
	if depth == 0 {
		r.follow(n)
	}
	return n, err
}

func (r *replyReader) fill(n *yamltree.Node, depth int, keep bool) error {
	for depth <= maxReplyDepth && r.values <= maxReplyValues {
		item, err := r.value(depth, keep)
		if item == nil || err != nil {
			return err
		}
		if key := item; n.Kind == yamltree.Map {
			if item, err = r.value(depth, keep && !isBulk(key.Text)); err != nil {
				return err
			} else if item == nil || key.Kind != yamltree.Scalar {
				return errors.New("a key has no value")
			}
			item.Key, item.Source = key.Text, key.Source
		}
		if keep {
			n.Items, r.values = append(n.Items, item), r.values+1
		}
	}
	return errors.New("it is nested more than " + strconv.Itoa(maxReplyDepth) + " deep or has more than " + strconv.Itoa(maxReplyValues) + " values, which is the limit")
}

func elementAsNode(e *xmltree.Element) *yamltree.Node {
	n := &yamltree.Node{Kind: yamltree.Scalar, Key: e.Name, Text: e.Text, Source: e.Source}
	if kind, ok := e.Attributes["type"]; ok {
		n.Items = append(n.Items, &yamltree.Node{Kind: yamltree.Scalar, Key: "type", Text: kind, Source: e.Source})
	}
	for _, child := range e.Children {
		n.Items = append(n.Items, elementAsNode(child))
	}
	if len(n.Items) > 0 {
		n.Kind = yamltree.Map
	}
	return n
}

// get follows a path of keys.
func (r *reply) get(keys ...string) *reply {
	for _, key := range keys {
		if r == nil {
			return nil
		}
		r = (*reply)((*yamltree.Node)(r).Get(key))
	}
	if r != nil {
		(*yamltree.Node)(r).Take()
	}
	return r
}

func (r *reply) text(keys ...string) string {
	if found := r.get(keys...); found != nil {
		return strings.TrimSpace(found.Text)
	}
	return ""
}

// number is zero for a value that is none.
func (r *reply) number(keys ...string) float64 {
	if f, err := strconv.ParseFloat(r.text(keys...), 64); err == nil && f >= -maxAmount && f <= maxAmount {
		return f
	}
	return 0
}

// all lists what a key holds, whether as a list or by being repeated.
func (r *reply) all(key string) (values []*reply) {
	if r == nil {
		return nil
	}
	(*yamltree.Node)(r).Get(key) // notes the use
	for _, item := range r.Items {
		if item.Key != key || item.Kind == yamltree.Null {
			continue
		} else if item.Kind != yamltree.List {
			values = append(values, (*reply)(item))
			continue
		}
		for _, each := range item.Items {
			values = append(values, (*reply)(each))
		}
	}
	return values
}

func (r *reply) texts(key string) (texts []string) {
	for _, value := range r.all(key) {
		if text := value.text(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// resources reads one of the API's amounts, with its custom resources.
func (r *reply) resources() scenario.Resources {
	amounts := scenario.Resources{"memory": {Value: int64(r.number("memory"))}, "vcores": {Value: int64(r.number("vCores"))}}
	for _, each := range r.get("resourceInformations").all("resourceInformation") {
		if name := each.text("name"); name != "memory-mb" && name != "vcores" && name != "" {
			amounts[name] = scenario.Quantity{Value: int64(each.number("value"))}
		}
	}
	return amounts
}
