package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/display"
	"github.com/fairground-sim/fairground/server/internal/engine"
)

func runCommand() *cobra.Command {
	var (
		input  core.Input
		kind   = engine.NativeKind
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "run FILE...",
		Short: "Simulate a workload, and report waits, use and reasons",
		Long: "Simulate a workload, and report waits, use and reasons.\n\n" +
			"A FILE is a scenario, a scheduler's own configuration or a trace. Each is\n" +
			"recognised by its content, and a later one overrides an earlier one.",
		Example: "  fairground run scenario.yaml --until 10m\n" +
			"  fairground run capacity-scheduler.xml day.tsv --nodes 100 --node-size memory=16Gi,vcores=8",
		Args: someFiles,
		RunE: func(cmd *cobra.Command, names []string) error {
			// To the core, zero means that the option was left out.
			if cmd.Flags().Changed("nodes") && input.Nodes < 1 {
				return usageError(cmd, errors.New("--nodes must be at least 1"))
			}
			ctx := cmd.Context()
			var result *report.Report
			bar := newProgressBar()
			err := kind.Open()(ctx, func(carrier core.Carrier) error {
				return withFiles(ctx, names, &input, func() (err error) {
					result, err = core.Run(ctx, carrier, input, bar.show)
					return err
				})
			})
			bar.clear()
			if err != nil {
				return err
			}
			return printReport(cmd, result, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&input.Until, "until", "", "stop at this virtual `time`, such as 10m (default: when nothing more can change)")
	flags.IntVar(&input.Nodes, "nodes", 0, "replace the files' nodes with this `number` of like ones")
	flags.StringVar(&input.NodeSize, "node-size", "", "the `resources` of each of those nodes, such as memory=16Gi,vcores=8")
	flags.Var(&kind, "engine", "where the simulator runs; both give the same report")
	flags.BoolVar(&asJSON, "json", false, "print the whole report as JSON")
	return cmd
}

func printReport(cmd *cobra.Command, result *report.Report, asJSON bool) (err error) {
	if asJSON {
		err = answerJSON(cmd, result)
	} else {
		err = answer(cmd, display.Report(result))
	}
	// Last, so that long tables do not push the warnings off the screen.
	fmt.Fprint(cmd.ErrOrStderr(), display.Findings(result.Findings))
	if err == nil && !result.Passed {
		return exit(statusNo)
	}
	return err
}
