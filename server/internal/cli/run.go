package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/display"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/export"
)

func runCommand() *cobra.Command {
	var (
		input  core.Input
		kind   = engine.NativeKind
		limits engine.Limits
		asJSON bool
		table  export.Table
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
			var csv string
			result, err := ask(cmd, kind.OpenWith(limits), names, input, func(on core.Carrier, input core.Input, onStep func(core.Progress)) (*report.Report, error) {
				result, err := core.Run(cmd.Context(), on, input, onStep)
				if err == nil && table != "" {
					csv, err = export.CSV(cmd.Context(), on, result, table)
				}
				return result, err
			})
			if err != nil {
				return err
			}
			return printReport(cmd, result, asJSON, csv)
		},
	}
	addRunFlags(cmd, &input, &kind, &limits)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the whole report as JSON")
	cmd.Flags().Var(&table, "csv", "print the apps, or the queues' use over time, as CSV")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	return cmd
}

func printReport(cmd *cobra.Command, result *report.Report, asJSON bool, csv string) (err error) {
	if asJSON {
		err = answerJSON(cmd, result)
	} else if csv != "" {
		err = answer(cmd, csv)
		fmt.Fprint(cmd.ErrOrStderr(), display.Expectations(result.Expectations))
	} else {
		err = answer(cmd, display.Report(result)+display.Expectations(result.Expectations))
	}
	// Last, so that long tables do not push the warnings off the screen.
	fmt.Fprint(cmd.ErrOrStderr(), display.Findings(result.Findings))
	if err == nil && !result.Passed {
		return exit(statusNo)
	}
	return err
}
