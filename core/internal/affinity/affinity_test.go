package affinity

import (
	"strings"
	"testing"
)

func TestBrokenNamesTheSmallestPart(t *testing.T) {
	counts := map[bool]map[Target]int{false: {{Self, "zk"}: 1, {All, "zk"}: 3}, true: {{Self, "zk"}: 2, {NotSelf, "web"}: 1}}
	for text, want := range map[string]string{
		"in, node, zk":                "",
		"IN,NODE,zk,web":              "IN,NODE,zk,web",
		"NOTIN,RACK,web":              "",
		"NOTIN,RACK,not-self/web":     "NOTIN,RACK,not-self/web",
		"CARDINALITY,NODE,all/zk,0,3": "",
		"CARDINALITY,RACK,zk,0,1":     "CARDINALITY,RACK,zk,0,1",

		"AND(IN,RACK,zk: OR(IN,NODE,a:IN,NODE,zk):NOTIN,NODE,zk)": "NOTIN,NODE,zk",
		"and(IN,RACK,zk:or(IN,NODE,a:IN,NODE,b))":                 "or(IN,NODE,a:IN,NODE,b)",
	} {
		c, err := Parse(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		got := ""
		if broken := c.Broken(func(target Target, onRack bool) int { return counts[onRack][target] }); broken != nil {
			got = broken.Text
		}
		if got != want {
			t.Errorf("%s: %q is broken, want %q", text, got, want)
		}
	}
}

func TestMalformedExpressionsSayWhy(t *testing.T) {
	for text, want := range map[string]string{
		"NOTIN,NODE":              "is none of",
		"NOTIN,HOST,zk":           `not "HOST"`,
		"NOTIN,NODE,zk,":          "a tag is empty",
		"NOTIN,NODE,app-tag/x/zk": `not "app-tag/x"`,
		"CARDINALITY,NODE,zk,2,1": "the least and then the most",
		"CARDINALITY,NODE,zk,a,1": "two whole numbers",
		"zk(3),NOTIN,NODE,zk":     "tags and count",
		"AND(IN,NODE,a":           "not closed",
		"AND(IN,NODE,a),b":        "follows the closing bracket",
		"AND()":                   "is none of",
		"IN,NODE,a:IN,NODE,b":     "outside AND",
		"java=1.8":                "node attribute",

		strings.Repeat("OR(", 21) + "IN,NODE,a" + strings.Repeat(")", 21): "the limit",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("AND(IN,RACK,zk:OR(NOTIN,NODE,all/a:CARDINALITY,NODE,b,0,2))")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := Parse(text); err == nil && len(c.Targets)+len(c.Parts) == 0 {
			t.Errorf("%q constrains nothing", text)
		}
	})
}
