package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fairground-sim/fairground/server/internal/export"
)

// formatFlag is the value of --format, and of --json, which is short for one of them.
type formatFlag struct {
	choices []string
	named   string
	asJSON  bool
}

// addFormatFlags offers text, JSON, Markdown and one more.
func addFormatFlags(cmd *cobra.Command, more export.Format) *formatFlag {
	f := &formatFlag{named: string(export.AsText)}
	f.choices = []string{string(export.AsText), string(export.AsJSON), string(export.AsMarkdown), string(more)}
	cmd.Flags().Var(f, "format", "how to print the answer")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "short for --format json")
	markExclusive(cmd, "format", "json")
	return f
}

func (f *formatFlag) Set(name string) error {
	if !slices.Contains(f.choices, name) {
		return fmt.Errorf("use one of %s", strings.Join(f.choices, ", "))
	}
	f.named = name
	return nil
}

func (f *formatFlag) String() string { return f.named }
func (f *formatFlag) Type() string   { return strings.Join(f.choices, "|") }

func (f *formatFlag) chosen() export.Format {
	if f.asJSON {
		return export.AsJSON
	}
	return export.Format(f.named)
}
