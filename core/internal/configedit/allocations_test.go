package configedit

import (
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

const allocations = `<allocations>
  <!-- nightly jobs -->
  <queue name="etl">
    <weight>2</weight>
    <aclSubmitApps/>
    <queue name="small"/>
  </queue>
  <user name="ann"><maxRunningApps>3</maxRunningApps></user>
</allocations>
`

func TestAnEditOfAnAllocationFileChangesNothingElse(t *testing.T) {
	for name, c := range map[string]struct{ owner, element, value, before, after string }{
		"a value":           {"root.etl", "weight", "5", "<weight>2<", "<weight>5<"},
		"an empty element":  {"root.etl", "aclSubmitApps", "a&b", "<aclSubmitApps/>", "<aclSubmitApps>a&amp;b</aclSubmitApps>"},
		"a new element":     {"root.etl", "maxAMShare", "1", "<weight>", "<maxAMShare>1</maxAMShare>\n    <weight>"},
		"an empty queue":    {"root.etl.small", "weight", "3", `"small"/>`, `"small"><weight>3</weight></queue>`},
		"a default":         {"", "queueMaxAppsDefault", "9", "<!--", "<queueMaxAppsDefault>9</queueMaxAppsDefault>\n  <!--"},
		"a new user":        {"user bo", "maxRunningApps", "1", "<!--", "<user name=\"bo\"><maxRunningApps>1</maxRunningApps></user>\n  <!--"},
		"remove a line":     {"root.etl", "weight", "", "    <weight>2</weight>\n", ""},
		"remove in a line":  {"user ann", "maxRunningApps", "", "<maxRunningApps>3</maxRunningApps>", ""},
		"remove what lacks": {"root.etl", "maxAMShare", "", "", ""},
	} {
		edit := report.Edit{Setting: report.Setting{Of: c.owner, Name: c.element}, To: c.value}
		got, ok := editAllocations(&scenario.Allocations{XML: allocations}, edit)
		want := strings.Replace(allocations, c.before, c.after, 1)
		if !ok || got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestAQueueThatIsNotDeclaredCannotBeEdited(t *testing.T) {
	got, ok := SetElement(&scenario.Allocations{XML: allocations}, "root.other", "weight", "1")
	if ok {
		t.Errorf("the edit was made:\n%s", got)
	}
}
