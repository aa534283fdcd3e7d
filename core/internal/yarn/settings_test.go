package yarn

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/scenario"
)

// settingsFrom takes one name=value a line.
func settingsFrom(lines ...string) *props.Set {
	var config scenario.Config
	for i, line := range lines {
		name, value, _ := strings.Cut(line, "=")
		config = append(config, scenario.Property{Name: name, Value: value, Source: scenario.Source{File: "yarn-site.xml", Line: i + 1}})
	}
	return props.New(config, &finding.List{})
}

func TestResourceTypes(t *testing.T) {
	p := settingsFrom(
		"yarn.resource-types=disk,", "yarn.resource-types.disk.units=G", "yarn.resource-types.disk.minimum-allocation=5",
		"yarn.resource-types.disk.maximum-allocation=50", "yarn.scheduler.maximum-allocation-mb=4096", "yarn.resource-types.memory-mb.maximum-allocation=16384",
	)
	set := ReadSettings(p, []string{"disk", "yarn.io/gpu"})
	if findings := p.Findings.All(); len(findings) > 0 || len(set.Types) != 4 {
		t.Fatalf("types %v, findings %v", set.Types, findings)
	}
	disk, gpu := set.Types.Index("disk"), set.Types.Index("yarn.io/gpu")
	got := []int64{set.MinAllocation[disk], set.MaxAllocation[disk], set.MinAllocation[gpu], set.MaxAllocation[gpu], set.MaxAllocation[resource.Memory]}
	if want := []int64{5, 50, 0, math.MaxInt64, 16384}; !slices.Equal(got, want) || set.Types[disk].Unit != "G" {
		t.Errorf("bounds %v, want %v; types %v", got, want, set.Types)
	}
}

func TestRefusedSettings(t *testing.T) {
	for _, c := range []struct {
		code  string
		lines []string
	}{
		{"resource-type", []string{"yarn.resource-types=memory"}},
		{"resource-type", []string{"yarn.resource-types=vcores"}},
		{"resource-type", []string{"yarn.resource-types=a,a"}},
		{"resource-type", []string{"yarn.resource-types=a,,b"}},
		{"resource-type", []string{"yarn.resource-types=9lives"}},
		{"resource-type", []string{"yarn.resource-types=a", "yarn.resource-types.a.units=GB"}},
		{"resource-type", []string{"yarn.resource-types=a", "yarn.resource-types.a.type=SET"}},
		{"resource-type", []string{"yarn.resource-types=yarn.io/gpu", "yarn.resource-types.yarn.io/gpu.units=k"}},
		{"limit", []string{"yarn.resource-types=a,b,c,d,e,f,g"}},
		{"allocation-range", []string{"yarn.scheduler.minimum-allocation-mb=9000"}},
		{"allocation-range", []string{"yarn.scheduler.minimum-allocation-vcores=-1"}},
		{"bad-value", []string{"yarn.scheduler.maximum-allocation-mb=8g"}},
	} {
		p := settingsFrom(c.lines...)
		ReadSettings(p, nil)
		if got := p.Findings.All(); len(got) != 1 || got[0].Code != c.code || got[0].Line != len(c.lines) {
			t.Errorf("%v: got %v, want one %s on the last line", c.lines, got, c.code)
		}
	}
}

func TestOnlySettingsThatMatterAreWarnedOf(t *testing.T) {
	p := settingsFrom(
		"yarn.resourcemanager.hostname=rm", "yarn.resourcemanager.am.max-attempts=2", "yarn.federation.enabled=FALSE",
		"yarn.resourcemanager.placement-constraints.handler=placement-processor",
	)
	WarnUnmodelled(p)
	if got := p.Findings.All(); len(got) != 1 || got[0].Code != "not-modelled" || got[0].Line != 4 {
		t.Errorf("got %v, want one warning on line 4", got)
	}
}
