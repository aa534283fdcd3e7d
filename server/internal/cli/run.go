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
		runsOn backend
		asJSON bool
		table  export.Table
	)
	cmd := &cobra.Command{
		Use:   "run FILE...",
		Short: "Simulate a workload, and report waits, use and reasons",
		Long: "Simulate a workload, and report waits, use and reasons.\n\n" +
			"A FILE is a scenario, a scheduler's own configuration or a trace. Fairground\n" +
			"recognises each by its content or its name.\n\n" +
			"A configuration file replaces the file of its kind, such as capacity-scheduler.xml,\n" +
			"that a scenario names or that you gave before it. Files of different kinds apply in\n" +
			"Hadoop's own order. A scenario's config and key=value files override them all.\n\n" +
			"The exit status is 1 if the run misses an expectation.",
		Example: "  fairground run scenario.yaml --until 10m\n" +
			"  fairground run capacity-scheduler.xml day.tsv --nodes 100 --node-size memory=16Gi,vcores=8",
		Args: someFiles,
		RunE: func(cmd *cobra.Command, names []string) error {
			outcome, err := ask(cmd, &runsOn, names, input, func(on answerer, input core.Input) (simulate.Outcome, error) {
				return on.Run(cmd.Context(), input, table)
			})
			if err != nil {
				return err
			}
			return printReport(cmd, outcome.Report, asJSON, outcome.CSV)
		},
	}
	addRunFlags(cmd, &input, &runsOn)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the whole report as JSON")
	cmd.Flags().Var(&table, "csv", "print the apps, or the queues' use over time, as CSV")
	markExclusive(cmd, "json", "csv")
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
	// The warnings come last, so that long tables do not push them off the screen.
	fmt.Fprint(cmd.ErrOrStderr(), display.Findings(result.Findings))
	if err == nil && !result.Passed {
		return exit(statusNo)
	}
	return err
}
