package hadoopconf

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/input/decode"
	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/yamltree"
	"github.com/fairground-sim/fairground/core/scenario"
)

// IsProfiles recognises resource-profiles.json, in which each key names a size.
func IsProfiles(file *format.File) bool {
	root := file.YAML
	isNoMap := func(profile *yamltree.Node) bool { return profile.Kind != yamltree.Map }
	hasMemory := func(profile *yamltree.Node) bool { return profile.Get("memory-mb") != nil }
	return root.Kind == yamltree.Map && !slices.ContainsFunc(root.Items, isNoMap) && slices.ContainsFunc(root.Items, hasMemory)
}

// ReadProfiles reads resource-profiles.json.
func ReadProfiles(file *format.File) *scenario.Scenario {
	sc := &scenario.Scenario{}
	decode.Into(file.YAML, &sc.Profiles, file.Findings)
	for _, profile := range file.YAML.Items {
		if profile.Key == "minimum" || profile.Key == "maximum" {
			file.Findings.Errorf(profile.Source, "bad-value", "YARN keeps the profile name %q for itself", profile.Key)
		}
	}
	return sc
}
