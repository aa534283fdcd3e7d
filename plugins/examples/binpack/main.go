// Binpack fills the nodes that are in use before it starts on another, so that as many as possible stay empty.
package main

import "github.com/fairground-sim/fairground/plugins/sdk"

func init() { sdk.Register(sdk.Plugin{Name: "binpack", Score: score}) }

// score is how full the node would be, averaged over its resources. Empty nodes come last, the largest first.
func score(request *sdk.Request, node *sdk.Node) float64 {
	if node.Containers == 0 {
		return -1 / node.Capacity[sdk.Memory]
	}
	fullness := 0.0
	for i, capacity := range node.Capacity {
		if capacity > 0 {
			fullness += (capacity - node.Free[i] + request.Size[i]) / capacity
		}
	}
	return fullness / float64(len(node.Capacity))
}

func main() {}
