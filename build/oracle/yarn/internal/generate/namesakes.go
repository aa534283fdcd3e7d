package generate

import (
	"fmt"
	"slices"
	"strings"
)

// WithNamesakes adds idle leaves that have the same short names as others. The CapacityScheduler's
// preemption looks up a container's leaf by its short name.
func WithNamesakes(f Family) Family {
	f.background, f.measured = slices.Concat(f.background, f.measured), []feature{{name: "namesakes", apply: duplicateShortNames, last: true, boost: 100}}
	return f
}

func duplicateShortNames(b *builder) {
	nothing, model := "0", fmt.Sprint(b.Config[b.root.children[0].key("capacity")])
	if strings.HasSuffix(model, "w") {
		nothing = "0w"
	} else if strings.HasPrefix(model, "[") {
		nothing = "[memory=0,vcores=0]"
	}
	var names []string
	for _, leaf := range some(b, 70, b.leaves()) {
		if !slices.Contains(names, leaf.name) {
			names = append(names, leaf.name)
			b.set(capacity+"root.twins."+leaf.name+".capacity", nothing)
		}
	}
	b.set(b.root.key("queues"), fmt.Sprint(b.Config[b.root.key("queues")], ",twins"))
	b.set(capacity+"root.twins.queues", strings.Join(names, ","))
	b.set(capacity+"root.twins.capacity", nothing)
}
