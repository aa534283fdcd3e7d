package yamltree

// Use records what readers do with a value, so that a copy of its file can leave out the rest.
// A node has one only while such a copy is made.
type Use struct {
	// Taken says that a reader has had a scalar's text, or has looked into a map.
	Taken bool
	// Property is the name under which the value was taken into a configuration.
	Property string
	// Allocations says that the text was taken for an allocation file.
	Allocations bool
}

// Take notes that a reader has used the node. Get does so by itself.
func (n *Node) Take() {
	if n.Use != nil {
		n.Use.Taken = true
	}
}

// Leave undoes Take, for a text that turns out to stand where a map belongs.
func (n *Node) Leave() {
	if n.Use != nil {
		n.Use.Taken = false
	}
}

// TakeProperty notes that a map's entry has become a property.
func (n *Node) TakeProperty() {
	if n.Use != nil {
		n.Use.Property = n.Key
	}
}

// TakeAllocations notes that a text has become an allocation file.
func (n *Node) TakeAllocations() {
	if n.Use != nil {
		n.Use.Allocations = true
	}
}
