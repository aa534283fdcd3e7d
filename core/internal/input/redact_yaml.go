package input

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/blank"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/internal/known"
)

// place is where a node is written. An alias has the place of what it names.
type place struct{ line, column int }

func placeOf(n *yamltree.Node) place { return place{n.TextLine, n.Column} }

// keepYAML has the readers' use of a tree noted. A copy keeps what they take.
func (l *loader) keepYAML(text []byte, root *yamltree.Node) {
	if l.redaction == nil || root == nil {
		return
	}
	eachNode(root, func(n *yamltree.Node) { n.Use = &yamltree.Use{} })
	l.redaction.lenient = true
	l.keepBy(text, func(r *redaction) []byte { return r.yaml(root) })
}

func eachNode(n *yamltree.Node, visit func(*yamltree.Node)) {
	visit(n)
	for _, item := range n.Items {
		eachNode(item, visit)
	}
}

// yamlCopy decides what stays at each place of a YAML or JSON file.
type yamlCopy struct {
	*redaction
	// texts has what is kept of each scalar that is read, and opened the maps whose keys are.
	texts  map[place]string
	opened map[place]bool
	// lined marks the texts whose own lines count, and properties names the places that belong to one.
	lined      map[place]bool
	properties map[place]string
	// isRefused says that no copy can be made of some allocations in the file.
	isRefused bool
}

func (r *redaction) yaml(root *yamltree.Node) []byte {
	c := &yamlCopy{redaction: r, texts: map[place]string{}, opened: map[place]bool{}, lined: map[place]bool{}, properties: map[place]string{}}
	if !isScenario(root) {
		c.takeEMR(root)
	}
	if r.in.flux != nil {
		takeFlux(r.in.flux)
	}
	root.Take()
	c.plan(root)
	if c.isAllRead(root) {
		return r.text
	}
	d := blank.OpenYAML(yamltree.JoinSurrogates(r.text), r.reader)
	for _, top := range d.Roots {
		c.write(d, top, "")
	}
	r.omitted.count(aComment, d.Comments)
	if kept := d.Bytes(); !c.isRefused && c.isTrue(kept, root) {
		return kept
	}
	return nil
}

// isAllRead spares a large generated scenario two more parses. The tree must show all
// that the text holds, which it does not of a comment, or of a value that another hides.
func (c *yamlCopy) isAllRead(root *yamltree.Node) bool {
	all := !bytes.Contains(c.text, []byte("#")) && !bytes.Contains(c.text, []byte("<<")) && len(c.findings.All()) == 0
	eachNode(root, func(n *yamltree.Node) {
		all = all && (n.Kind != yamltree.Scalar || c.texts[placeOf(n)] == n.Text) && (n.Kind != yamltree.Map || c.opened[placeOf(n)])
	})
	return all
}

// takeEMR notes the use of EMR's classifications. Their reader looks at the default of every
// parameter of a stack, but only those count that a property which is read refers to.
func (c *yamlCopy) takeEMR(root *yamltree.Node) {
	var used []string
	for _, classification := range classifications(root) {
		classification.Take()
		entry(classification, "Classification").Take()
	}
	for _, properties := range schedulingProperties(root) {
		properties.Take()
		for _, p := range properties.Items {
			switch name := strings.TrimSpace(p.Key); {
			case c.filter.Keeps(name):
				eachNode(p, func(n *yamltree.Node) { n.Take(); used = append(used, n.Text) })
			case p.Tag == "!Ref" || p.Kind == yamltree.Map && p.Get("Ref") != nil:
				p.Take() // it holds only a parameter's name
			default:
				p.TakeProperty()
			}
		}
	}
	for _, p := range cmp.Or(entry(root, "Parameters"), &yamltree.Node{}).Items {
		isUsed := slices.ContainsFunc(used, func(text string) bool { return text == p.Key || strings.Contains(text, "${"+p.Key+"}") })
		if value := p.Get("Default"); value != nil {
			value.Use.Taken = isUsed
		}
	}
	for _, resource := range cmp.Or(entry(root, "Resources"), &yamltree.Node{}).Items {
		if kind := entry(resource, "Type"); kind != nil && schedulingProperties(resource) != nil {
			kind.Take()
		}
	}
}

// takeFlux reads the parts of a Flux file that are otherwise left until it is joined with those that it includes.
func takeFlux(f *fluxFile) {
	trial := &loader{findings: &finding.List{}}
	for _, vertex := range slices.Concat(f.Spouts, f.Bolts) {
		*trial.findings = finding.List{}
		trial.fluxComponent(vertex)
		for _, n := range []*yamltree.Node{vertex.Parallelism, vertex.Tasks, vertex.CPU, vertex.OnHeap, vertex.OffHeap} {
			if n != nil {
				n.Take() // a placeholder is quoted, and not decoded
			}
		}
		for _, method := range cmp.Or(vertex.ConfigMethods, &yamltree.Node{}).Items {
			if args := method.Get("args"); args != nil && len(args.Items) > 0 && strings.HasPrefix(args.Items[0].Text, "topology.") {
				args.Items[0].Take()
			}
		}
	}
	if f.TopologySource != nil {
		f.TopologySource.Get("className")
	}
}

// plan reports whether anything is kept of a node.
func (c *yamlCopy) plan(n *yamltree.Node) bool {
	switch name := strings.TrimSpace(n.Use.Property); {
	case name != "":
		c.planProperty(n, name, c.filter.Value(name, n.Plain()))
		return true
	case n.Kind == yamltree.Scalar && n.Use.Allocations:
		kept := c.allocations([]byte(n.Text), n.TextLine)
		c.keepText(n, string(kept))
		c.isRefused = c.isRefused || kept == nil
		c.lined[placeOf(n)] = true
		return true
	case n.Kind == yamltree.Scalar && n.Use.Taken:
		c.keepText(n, n.Text)
	}
	isKept := n.Use.Taken
	for _, item := range n.Items {
		isKept = c.plan(item) || isKept
	}
	if isKept && n.Kind == yamltree.Map {
		c.opened[placeOf(n)] = true
	}
	return isKept
}

// planProperty takes a property's value both as it is written and as it is kept.
func (c *yamlCopy) planProperty(n *yamltree.Node, name string, kept any) {
	c.properties[placeOf(n)] = name
	switch kept := kept.(type) {
	case string:
		c.keepText(n, kept)
	case []any:
		for i, item := range n.Items {
			c.planProperty(item, name, kept[i])
		}
	case map[string]any:
		for _, item := range n.Items {
			if value, isKept := kept[item.Key]; isKept {
				c.opened[placeOf(n)] = true
				c.planProperty(item, name, value)
			}
		}
	}
}

// keepText lets a use that needs the whole text win, as aliases can give one text several uses.
func (c *yamlCopy) keepText(n *yamltree.Node, text string) {
	if earlier, isPlanned := c.texts[placeOf(n)]; !isPlanned || earlier == known.Mask || text == n.Text {
		c.texts[placeOf(n)] = text
	}
}

func (c *yamlCopy) write(d *blank.YAML, n *yaml.Node, key string) {
	at := place{n.Line, n.Column}
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		at.line++
	}
	omit := func() {
		if name := c.properties[at]; name != "" {
			c.omitted.add(aSetting, name)
		} else {
			c.omitted.add(aField, key)
		}
	}
	switch text, isRead := c.texts[at]; {
	case n.Kind == yaml.ScalarNode && isRead && text == n.Value:
	case n.Kind == yaml.ScalarNode && c.lined[at]:
		d.SetLines(n, text)
	case n.Kind == yaml.ScalarNode && isRead:
		omit()
		d.SetText(n, text)
	case n.Kind == yaml.ScalarNode && n.ShortTag() != "!!null" && strings.TrimSpace(n.Value) != "" && n.Value != known.Mask:
		omit()
		d.SetText(n, known.Mask)
	case n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			c.write(d, item, key)
		}
	// The entries of a map that is merged into another are read there.
	case n.Kind == yaml.MappingNode && len(n.Content) > 0 && !c.opened[at] && n.Anchor == "" && key != "<<" && d.Empty(n):
		omit()
	case n.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(n.Content, 2) {
			c.write(d, pair[1], pair[0].Value)
		}
	}
}

// isTrue reads a copy back, and checks that it has each kept text on its line.
func (c *yamlCopy) isTrue(kept []byte, root *yamltree.Node) bool {
	var agree func(was, is *yamltree.Node) bool
	agree = func(was, is *yamltree.Node) bool {
		text, isRead := c.texts[placeOf(was)]
		switch {
		case was.Kind != is.Kind || was.Key != is.Key || was.Source != is.Source:
			return false
		case was.Kind == yamltree.Scalar && isRead:
			return strings.TrimSpace(is.Text) == strings.TrimSpace(text)
		case was.Kind == yamltree.Scalar:
			return is.Text == known.Mask || strings.TrimSpace(is.Text) == ""
		case was.Kind == yamltree.Map && !c.opened[placeOf(was)] && len(is.Items) == 0:
			return true
		}
		return slices.EqualFunc(was.Items, is.Items, agree)
	}
	again := yamltree.Parse(c.reader(kept), root.Source.File, func(*yamltree.Node) bool { return true }, &finding.List{})
	return again != nil && agree(root, again)
}
