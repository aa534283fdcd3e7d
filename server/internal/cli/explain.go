package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/display"
)

func explainCommand() *cobra.Command {
	var (
		input   core.Input
		request core.ExplainRequest
		where   place
		asJSON  bool
		fix     int
	)
	cmd := &cobra.Command{
		Use:   "explain FILE... --app NAME",
		Short: "Say why an app waits, was refused or lost containers, and what would help",
		Long: "Say why an app or a topology waits, was refused or lost containers: the limit that\n" +
			"binds, its arithmetic, and where each setting is written. Then propose the smallest\n" +
			"changes that help, each proven by a run, with the apps that pay for it.",
		Example: "  fairground explain scenario.yaml --app nightly --at 10m\n" +
			"  fairground explain scenario.yaml --app nightly --fix 1 > fix.yaml\n" +
			"  fairground run scenario.yaml fix.yaml",
		Args: someFiles,
		RunE: func(cmd *cobra.Command, names []string) error {
			if request.App == "" {
				return usageError(cmd, errors.New("name an app or a topology with --app"))
			}
			found, err := ask(cmd, &where, names, input, func(on answerer, input core.Input) (*report.Explanation, error) {
				return on.Explain(cmd.Context(), input, request)
			})
			if err != nil {
				return err
			}
			defer fmt.Fprint(cmd.ErrOrStderr(), display.Findings(found.Findings))
			switch {
			case asJSON:
				return answerJSON(cmd, found)
			case !cmd.Flags().Changed("fix"):
				return answer(cmd, display.Explanation(found))
			case fix < 1 || fix > len(found.Fixes):
				return fmt.Errorf("there is no fix %d, as the search found %d. %s", fix, len(found.Fixes), found.Note)
			}
			chosen := found.Fixes[fix-1]
			return answer(cmd, "# "+display.Text(chosen.Message)+"\n"+chosen.Scenario)
		},
	}
	addRunFlags(cmd, &input, &where)
	flags := cmd.Flags()
	flags.StringVar(&request.App, "app", "", "the `name` of an app or a topology")
	flags.StringVar(&request.At, "at", "", "the virtual `time` to explain (default: when the app is held up most)")
	flags.BoolVar(&request.NoFixes, "no-fixes", false, "leave out the search for fixes, which takes many runs")
	flags.IntVar(&fix, "fix", 0, "print only the fix of this `number`, as a file to give after the others")
	flags.BoolVar(&asJSON, "json", false, "print the explanation as JSON")
	cmd.MarkFlagsMutuallyExclusive("fix", "json")
	cmd.MarkFlagsMutuallyExclusive("fix", "no-fixes")
	return cmd
}
