// A plugin for Fairground. README.md says how to build and try it.
package main

import "github.com/fairground-sim/fairground/plugins/sdk"

func init() { sdk.Register(sdk.Plugin{Name: "my-plugin", Score: score}) }

// score rates a node that can take the request. The highest score wins: here, the node with the most memory left.
func score(request *sdk.Request, node *sdk.Node) float64 {
	return node.Free[sdk.Memory] - request.Size[sdk.Memory]
}

func main() {}
