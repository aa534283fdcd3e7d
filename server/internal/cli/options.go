package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/client"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/export"
	"github.com/fairground-sim/fairground/server/internal/simulate"
)

// tokenVariable keeps a token out of the list of processes.
const tokenVariable = "FAIRGROUND_TOKEN"

// addNodeFlags gives a command the flags that describe a cluster.
func addNodeFlags(cmd *cobra.Command, input *core.Input) {
	cmd.Flags().IntVar(&input.Nodes, "nodes", 0, "replace the files' nodes with this `number` of like ones")
	cmd.Flags().StringVar(&input.NodeSize, "node-size", "", "the `resources` of each of those nodes, such as memory=16Gi,vcores=8")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		// To the core, zero means that the option was left out.
		if cmd.Flags().Changed("nodes") && input.Nodes < 1 {
			return usageError(cmd, errors.New("--nodes must be at least 1"))
		}
		return nil
	}
}

func addUntilFlag(cmd *cobra.Command, input *core.Input) {
	cmd.Flags().StringVar(&input.Until, "until", "", "stop at this virtual `time`, such as 10m (default: when nothing more can change)")
}

// addRunFlags gives a command the flags of one that simulates.
func addRunFlags(cmd *cobra.Command, input *core.Input, where *place) {
	addNodeFlags(cmd, input)
	addUntilFlag(cmd, input)
	addPluginFlags(cmd, input)
	where.addFlags(cmd)
}

// place is where a command's questions are answered: here, or on a server.
type place struct {
	kind          engine.Kind
	limits        engine.Limits
	server, token string
	// cmd is set with the flags of the server.
	cmd *cobra.Command
}

func (p *place) addServerFlags(cmd *cobra.Command) {
	p.cmd = cmd
	cmd.Flags().StringVar(&p.server, "server", "", "the `URL` of a server that is to do the work")
	cmd.Flags().StringVar(&p.token, "token", "", "that server's `token` (default: $"+tokenVariable+")")
}

// addFlags adds the choice of engine too, which on a server is the host's to make.
func (p *place) addFlags(cmd *cobra.Command) {
	p.kind = engine.NativeKind
	p.addServerFlags(cmd)
	cmd.Flags().Var(&p.kind, "engine", "where the simulator runs; both give the same answer")
	addPluginLimitFlags(cmd, &p.limits.Plugins)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Name == "engine" || strings.HasPrefix(flag.Name, "plugin-") {
			cmd.MarkFlagsMutuallyExclusive("server", flag.Name)
		}
	})
}

func (p *place) client() (*client.Client, error) {
	remote, err := client.New(p.server, cmp.Or(p.token, os.Getenv(tokenVariable)))
	if err == nil {
		remote.OnLeftOut = func(leftOut []report.Finding) { printLeftOut(p.cmd, leftOut) }
	}
	return remote, err
}

// answerer is a simulate.Local or a client.
type answerer interface {
	Run(context.Context, core.Input, export.Table) (simulate.Outcome, error)
	Check(context.Context, core.CheckRequest) (*report.Verdict, error)
	Explain(context.Context, core.Input, core.ExplainRequest) (*report.Explanation, error)
	Compare(ctx context.Context, a, b core.Input) (*report.Comparison, error)
}

func (p *place) open(onStep func(core.Progress)) (answerer, error) {
	if p.server == "" {
		return simulate.Local{Engine: p.kind.OpenWith(p.limits), OnStep: onStep}, nil
	}
	remote, err := p.client()
	if err == nil {
		remote.OnStep = onStep
	}
	return remote, err
}

// ask reads the named files into a copy of input, and puts a question about them.
func ask[T any](cmd *cobra.Command, where *place, names []string, input core.Input, question func(answerer, core.Input) (T, error)) (answer T, err error) {
	bar := newProgressBar()
	defer bar.clear()
	on, err := where.open(bar.show)
	if err != nil {
		return answer, err
	}
	if where.server != "" {
		if input.Files, err = gather(cmd.Context(), names); err != nil {
			return answer, err
		}
		return question(on, input)
	}
	err = withFiles(cmd.Context(), names, &input, func() (err error) {
		answer, err = question(on, input)
		return err
	})
	return answer, err
}
