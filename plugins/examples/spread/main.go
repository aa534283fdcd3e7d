// Spread puts each container on the emptiest node, which evens out the load, and limits what one node's failure destroys.
package main

import "github.com/fairground-sim/fairground/plugins/sdk"

func init() { sdk.Register(sdk.Plugin{Name: "spread", Score: score}) }

// score is the free fraction of the node's scarcest resource.
func score(_ *sdk.Request, node *sdk.Node) float64 {
	free := 1.0
	for i, capacity := range node.Capacity {
		if capacity > 0 {
			free = min(free, node.Free[i]/capacity)
		}
	}
	return free
}

func main() {}
