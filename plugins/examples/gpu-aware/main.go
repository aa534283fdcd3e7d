// Gpu-aware keeps GPUs usable. It packs the containers that need them, steers the
// others to nodes without any, and never lets those take the memory that idle GPUs will need.
package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/plugins/sdk"
)

func init() {
	var p placer
	sdk.Register(sdk.Plugin{
		Name: "gpu-aware",
		Params: []sdk.Param{
			{Name: "resource", Help: `the GPU resource; by default, the first with "gpu" in its name`},
			{Name: "reserveMiB", Default: "4096", Help: "the memory that is kept free for each idle GPU"},
		},
		Start: p.start, Filter: p.filter, Score: p.score,
	})
}

type placer struct {
	// gpu is the resource's index, or -1 in a cluster without it.
	gpu        int
	reserveMiB float64
}

func (p *placer) start(cluster *sdk.Cluster, params sdk.Params) (err error) {
	if name := params["resource"]; name == "" {
		p.gpu = slices.IndexFunc(cluster.Resources, func(name string) bool { return strings.Contains(strings.ToLower(name), "gpu") })
	} else if p.gpu = slices.Index(cluster.Resources, name); p.gpu < 0 {
		return errors.New("the cluster has no resource " + name + "; it has " + strings.Join(cluster.Resources, ", "))
	}
	if p.gpu < 0 {
		sdk.Logf("the cluster has no GPUs, so containers are simply spread")
	}
	p.reserveMiB, err = params.Float("reserveMiB", 0, 1<<30)
	return err
}

func (p *placer) gpus(amounts sdk.Resources) float64 {
	if p.gpu < 0 {
		return 0
	}
	return amounts[p.gpu]
}

// filter checks for GPUs itself, as YARN's default calculator looks at memory alone.
func (p *placer) filter(request *sdk.Request, node *sdk.Node) bool {
	wanted, idle := p.gpus(request.Size), p.gpus(node.Free)
	if wanted > 0 {
		return wanted <= idle
	}
	return node.Free[sdk.Memory]-request.Size[sdk.Memory] >= idle*p.reserveMiB
}

// score counts each idle GPU against a node. Among equals, the roomiest wins.
func (p *placer) score(_ *sdk.Request, node *sdk.Node) float64 {
	return node.Free[sdk.Memory]/(node.Capacity[sdk.Memory]+1) - p.gpus(node.Free)
}

func main() {}
