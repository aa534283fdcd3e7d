package generate

import (
	"fmt"
	"slices"
	"strings"
)

// WithNamesakes gives leaves of a CapacityScheduler idle twins of the same short name, by which its monitor looks up their containers.
func WithNamesakes(f Family) Family {
	f.background, f.measured = slices.Concat(f.background, f.measured), []feature{{name: "namesakes", apply: namesakes, last: true, boost: 100}}
	return f
}

func namesakes(d *draft) {
	nothing, model := "0", fmt.Sprint(d.Config[d.root.children[0].key("capacity")])
	if strings.HasSuffix(model, "w") {
		nothing = "0w"
	} else if strings.HasPrefix(model, "[") {
		nothing = "[memory=0,vcores=0]"
	}
	var names []string
	for _, leaf := range some(d, 70, d.leaves()) {
		if !slices.Contains(names, leaf.name) {
			names = append(names, leaf.name)
			d.set(capacity+"root.twins."+leaf.name+".capacity", nothing)
		}
	}
	d.set(d.root.key("queues"), fmt.Sprint(d.Config[d.root.key("queues")], ",twins"))
	d.set(capacity+"root.twins.queues", strings.Join(names, ","))
	d.set(capacity+"root.twins.capacity", nothing)
}
