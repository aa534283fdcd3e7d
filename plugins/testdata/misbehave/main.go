// Misbehave goes wrong as a plugin in Go would, in the way that its parameter names.
package main

import (
	"math"
	"os"

	pdk "github.com/extism/go-pdk"

	"github.com/fairground-sim/fairground/plugins/sdk"
)

var (
	how  string
	kept [][]byte
)

func init() {
	sdk.Register(sdk.Plugin{
		Name: "misbehave", Params: []sdk.Param{{Name: "how"}}, Score: score,
		Start: func(_ *sdk.Cluster, params sdk.Params) error {
			how = params["how"]
			return nil
		},
	})
}

func score(request *sdk.Request, node *sdk.Node) float64 {
	switch how {
	case "loop":
		for sum := 1.0; sum > 0; {
			sum += node.Free[sdk.Memory]
		}
	case "recurse":
		return 1 + score(request, node)
	case "hoard":
		for {
			kept = append(kept, make([]byte, 16<<20))
		}
	case "index":
		return node.Free[7]
	case "file":
		_, _ = os.ReadFile("scenario.yaml")
	case "http":
		pdk.NewHTTPRequest(pdk.MethodGet, "http://example.invalid/").Send()
	case "log":
		for {
			sdk.Logf("%1000s", "")
		}
	}
	return math.NaN()
}

func main() {}
