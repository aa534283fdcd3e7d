package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/display"
	"github.com/fairground-sim/fairground/server/internal/export"
	"github.com/fairground-sim/fairground/server/internal/simulate"
)

func runCommand() *cobra.Command {
	var (
		input  core.Input
		where  place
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
			outcome, err := ask(cmd, &where, names, input, func(on answerer, input core.Input) (simulate.Outcome, error) {
				return on.Run(cmd.Context(), input, table)
			})
			if err != nil {
				return err
			}
			return printReport(cmd, outcome.Report, asJSON, outcome.CSV)
		},
	}
	addRunFlags(cmd, &input, &where)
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
