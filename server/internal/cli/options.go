package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/server/internal/engine"
)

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

// addRunFlags gives a command the flags of one that simulates.
func addRunFlags(cmd *cobra.Command, input *core.Input, kind *engine.Kind, limits *engine.Limits) {
	addNodeFlags(cmd, input)
	cmd.Flags().StringVar(&input.Until, "until", "", "stop at this virtual `time`, such as 10m (default: when nothing more can change)")
	cmd.Flags().Var(kind, "engine", "where the simulator runs; both give the same answer")
	addPluginFlags(cmd, input)
	addPluginLimitFlags(cmd, &limits.Plugins)
}

// ask reads the named files into a copy of input, and puts a question about them to a fresh core.
func ask[T any](cmd *cobra.Command, e engine.Engine, names []string, input core.Input, question func(core.Carrier, core.Input, func(core.Progress)) (T, error)) (T, error) {
	bar := newProgressBar()
	defer bar.clear()
	return engine.Ask(cmd.Context(), e, func(carrier core.Carrier) (answer T, err error) {
		err = withFiles(cmd.Context(), names, &input, func() (err error) {
			answer, err = question(carrier, input, bar.show)
			return err
		})
		return answer, err
	})
}
