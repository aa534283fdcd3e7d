package resources

import (
	"slices"

	"github.com/dustin/go-humanize"
)

// Names lists a run's generic resources, in the order in which Nimbus first sees them.
type Names []string

// Name returns the name of one kind of resource.
func (n Names) Name(kind int) string {
	switch kind {
	case Memory:
		return "memory"
	case CPU:
		return "cpu"
	}
	return n[kind-FirstGeneric]
}

// Kind returns the kind of resource that has a name, or -1.
func (n Names) Kind(name string) int {
	return slices.Index(append([]string{Memory: "memory", CPU: "cpu"}, n...), name)
}

// Describe writes an amount with its resource, such as "2,048 MB of memory".
func (n Names) Describe(kind int, amount float64) string {
	switch kind {
	case Memory:
		return Megabytes(amount) + " of memory"
	case CPU:
		return Number(amount) + " CPU points"
	}
	return Number(amount) + " " + n.Name(kind)
}

// Amount writes an amount of a resource that the message has already named.
func Amount(kind int, amount float64) string {
	if kind == Memory {
		return Megabytes(amount)
	}
	return Number(amount)
}

// Megabytes writes an amount of memory.
func Megabytes(amount float64) string { return Number(amount) + " MB" }

// Number writes a rounded amount, with commas between its thousands.
func Number(amount float64) string { return humanize.Commaf(Round(amount)) }
