package input

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestHadoopXMLFollowsHadoopsRules(t *testing.T) {
	sc := loadClean(t, "site.xml", `<configuration>
		<property><name> a </name><value>1</value></property>
		<property><name>a</name><value> 2 </value><description>the last holds</description></property>
		<property><name>a</name><value></value></property>
		<property name="b" value="short"/>
		<property><value><![CDATA[<x>]]>&amp;<!-- c -->y</value><name>c</name></property>
	</configuration>`)
	wantJSON(t, sc.Config, `{"a":" 2 ","b":"short","c":"\u003cx\u003e\u0026y"}`)
	if got := sc.Config[1].Source; got.File != "site.xml" || got.Line != 3 {
		t.Errorf("source is %v", got)
	}
}

func TestHadoopXMLAsPeopleSaveIt(t *testing.T) {
	const clean = "<configuration>\n<property>\n<name>owner</name><value>Zoë</value></property></configuration>"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + clean)
	for name, text := range map[string]string{
		"crlf": strings.ReplaceAll(clean, "\n", "\r\n"), "cr": strings.ReplaceAll(clean, "\n", "\r"), "bom": "\ufeff" + clean, "utf-16": utf16,
		"latin-1": `<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.ReplaceAll(clean, "ë", "\xeb"),
	} {
		if sc := loadClean(t, name, text); sc.Config[0].Value != "Zoë" || sc.Config[0].Source.Line != 2 {
			t.Errorf("%s: %v", name, sc.Config)
		}
	}
}

func TestFinalHoldsAgainstXMLButNotAgainstAScenario(t *testing.T) {
	const first = `<configuration><property><name>a</name><value>1</value><final>true</final></property></configuration>`
	sc, findings := loadTexts("1.xml", first, "2.xml", `<configuration><property name="a" value="2"/></configuration>`)
	wantJSON(t, sc.Config, `{"a":"1"}`)
	if want := "2.xml:1: warning: a is final at 1.xml:1, so Hadoop ignores this value"; findings != want {
		t.Errorf("got %s", findings)
	}
	wantJSON(t, loadClean(t, "1.xml", first, "s.yaml", "config: {a: 3}").Config, `{"a":"3"}`)
}

func TestIncludeReadsOnlyFilesThatWereGiven(t *testing.T) {
	const site = `<configuration xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="more.xml"/><property name="a" value="own"/></configuration>`
	sc := loadClean(t, "conf/site.xml", site, "conf/more.xml", `<configuration><property name="a" value="included"/><property name="b" value="2"/></configuration>`)
	wantJSON(t, sc.Config, `{"a":"own","b":"2"}`)
	wantFindings(t, map[string]string{site: "f:1: error: more.xml is included here, but is not among the files given"})
}

func TestBadXML(t *testing.T) {
	wantFindings(t, map[string]string{
		"<configuration>\n<property>\n</configuration>":                                "f:3: error: this is not well-formed XML: element <property> closed by </configuration>",
		"<configuration>\n<property>":                                                  "f:2: error: this is not well-formed XML: unexpected EOF",
		"<configuration/>\n<property/>":                                                "f:2: error: this is not well-formed XML: <property> comes after",
		"<!DOCTYPE c [<!ENTITY e SYSTEM 'secret'>]>\n<configuration>&e;":               "f:2: error: this is not well-formed XML: an & starts no entity",
		strings.Repeat("<a>", 10_000):                                                  "f:1: error: its elements are nested too deeply",
		"<project/>":                                                                   "f: error: its root element is <project>",
		"<configuration>\n<property><value>1</value></property></configuration>":       "f:2: warning: this property has no <name>",
		"<configuration><property><name>a</name>\n<vaule/></property></configuration>": "f:2: warning: Hadoop ignores <vaule>",
	})
}

func TestResourceProfiles(t *testing.T) {
	sc := loadClean(t, "p.json", `{"small": {"memory-mb": 1024, "vcores": 1}, "gpu": {"memory-mb": "4Gi", "yarn.io/gpu": 1}}`)
	wantJSON(t, sc.Profiles, `{"gpu":{"memory":"4Gi","yarn.io/gpu":1},"small":{"memory":1024,"vcores":1}}`)
	wantFindings(t, map[string]string{`{"minimum": {"memory-mb": 1}}`: `f:1: error: YARN keeps the profile name "minimum"`})
}
