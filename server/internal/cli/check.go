package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/server/internal/display"
	"github.com/fairground-sim/fairground/server/internal/engine"
)

func checkCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Say whether the real scheduler would accept a configuration",
		Long: "Say whether the real scheduler would accept a configuration, and list what is\n" +
			"wrong or doubtful in it. It needs no nodes and no workload.",
		Example: "  fairground check capacity-scheduler.xml yarn-site.xml",
		Args:    someFiles,
		RunE: func(cmd *cobra.Command, names []string) error {
			ctx := cmd.Context()
			var (
				input   core.Input
				verdict engine.Verdict
			)
			err := withFiles(ctx, names, &input, func() (err error) {
				verdict, err = engine.Engine(engine.Native).Check(ctx, input)
				return err
			})
			status := statusDone
			if failure, ok := errors.AsType[*core.Error](err); ok {
				verdict.Findings, status = failure.Findings, statusOf(failure)
			} else if err != nil {
				return err
			}
			if err := printVerdict(cmd, verdict, status, asJSON); err != nil {
				return err
			}
			return exit(status)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return cmd
}

func printVerdict(cmd *cobra.Command, verdict engine.Verdict, status int, asJSON bool) error {
	if status == statusNoAnswer {
		fmt.Fprint(cmd.ErrOrStderr(), display.Findings(verdict.Findings))
	}
	switch {
	case asJSON:
		return answerJSON(cmd, verdict)
	case status == statusNoAnswer:
		return nil
	}
	return answer(cmd, display.Findings(verdict.Findings)+display.Tally(verdict.Findings))
}
