package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/server/internal/display"
	"github.com/fairground-sim/fairground/server/internal/rmimport"
)

func importCommand() *cobra.Command {
	var (
		user    string
		timeout time.Duration
	)
	cmd := &cobra.Command{
		Use:   "import URL DIR",
		Short: "Save a ResourceManager's queues, nodes and apps as a scenario",
		Long: "Save a ResourceManager's queues, nodes and apps as a scenario in DIR.\n\n" +
			"It sends only GET requests, and keeps only the properties that affect scheduling.\n" +
			"Run it again on the same folder to add newer apps.",
		Example: "  fairground import http://rm:8088 prod\n  fairground run prod/scenario.yaml",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return usageError(cmd, errors.New("give a ResourceManager's URL and a folder"))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := rmimport.NewClient(args[0], user, timeout)
			if err != nil {
				return usageError(cmd, err)
			}
			return importFrom(cmd, client, args[1])
		},
	}
	cmd.Flags().StringVar(&user, "user", "", "the user `name` to send, if the cluster has simple authentication")
	cmd.Flags().DurationVar(&timeout, "timeout", 2*time.Minute, "how long to wait for each answer")
	return cmd
}

func importFrom(cmd *cobra.Command, client *rmimport.Client, dir string) error {
	ctx, messages := cmd.Context(), cmd.ErrOrStderr()
	fetched, err := client.Fetch(ctx)
	if err != nil {
		return err
	}
	paths, err := fetched.Save(dir)
	if err != nil {
		return err
	}
	for _, warning := range fetched.Warnings {
		fmt.Fprintln(messages, "warning:", display.Text(warning))
	}
	if err := answer(cmd, display.Lines(strings.Join(paths, "\n"))+"\n"); err != nil {
		return err
	}
	// Loading shows that the scenario runs, and gives its findings if it does not.
	path, input := filepath.Join(dir, rmimport.ScenarioFile), core.Input{}
	err = withFiles(ctx, []string{path}, &input, func() error {
		_, err := core.Send(ctx, core.NewEngine(core.Host{}), core.Request{Load: &input})
		return err
	})
	if err == nil {
		fmt.Fprintln(messages, "\nRun it with: fairground run", display.Text(path))
	}
	return err
}
