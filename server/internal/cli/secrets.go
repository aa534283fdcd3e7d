package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/server/internal/display"
)

// printLeftOut says what is not sent to a server. It is no part of the answer, and so fails no strict check.
func printLeftOut(cmd *cobra.Command, leftOut []report.Finding) {
	for i := range leftOut {
		leftOut[i].Severity = "note"
	}
	fmt.Fprint(cmd.ErrOrStderr(), display.Findings(leftOut))
}
