package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/scenario"
	"github.com/fairground-sim/fairground/plugins"
	"github.com/fairground-sim/fairground/server/internal/display"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/plugincheck"
)

func pluginCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plugin",
		Short: "Create or check a plugin with your own placement or fair-share rule",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usageError(cmd, fmt.Errorf("plugin has no command %q; use new or check", args[0]))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(pluginNewCommand(), pluginCheckCommand())
	return cmd
}

func pluginNewCommand() *cobra.Command {
	var language string
	cmd := &cobra.Command{
		Use:     "new DIR",
		Short:   "Create a plugin project, with its SDK, in a new or empty folder",
		Example: "  fairground plugin new roomiest --lang go\n  make -C roomiest",
		Args:    oneArg("folder"),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := filepath.Abs(args[0])
			if err != nil {
				return err
			}
			name := pluginName(dir)
			files, err := plugins.Project(language, name)
			if err == nil {
				err = writeProject(args[0], files)
			}
			if err != nil {
				return err
			}
			return answer(cmd, display.Lines(fmt.Sprintf("Wrote the plugin %s. Change its score in %s, and then in that folder:\n\n"+
				"  make\n  fairground plugin check %[1]s.wasm\n  fairground run scenario.yaml --placement %[1]s.wasm",
				name, filepath.Join(args[0], mainFiles[language])))+"\n")
		},
	}
	cmd.Flags().StringVar(&language, "lang", "go", "the `language`: go, rust or assemblyscript")
	return cmd
}

var mainFiles = map[string]string{"go": "main.go", "rust": "src/lib.rs", "assemblyscript": "plugin.ts"}

// pluginName turns a folder's name into one that is valid in a manifest, a Go module and a shell.
func pluginName(dir string) string {
	name := strings.Join(regexp.MustCompile(`\w+`).FindAllString(filepath.Base(dir), -1), "-")
	return cmp.Or(name[:min(len(name), 64)], "plugin")
}

// writeProject never replaces a file. The folder may already hold hidden files, such as .git.
func writeProject(dir string, files []scenario.File) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			return fmt.Errorf("%s is not empty; choose another folder", dir)
		}
	}
	for _, file := range files {
		path := filepath.Join(dir, filepath.FromSlash(file.Name))
		if err := writeUnlessExists(path, file.Data); err != nil {
			return err
		}
	}
	return nil
}

func pluginCheckCommand() *cobra.Command {
	var (
		limits = engine.Limits{OneUser: true}
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "check P.wasm",
		Short: "Run a plugin on sample clusters, and report its hooks, cost and faults",
		Args:  oneArg("module"),
		RunE: func(cmd *cobra.Command, args []string) error {
			var module *scenario.File
			if err := (moduleFlag{&module}).Set(args[0]); err != nil {
				return err
			}
			result, err := engine.Ask(cmd.Context(), engine.NativeKind.OpenWith(limits),
				func(on core.Carrier) (*plugincheck.Result, error) {
					return plugincheck.Run(cmd.Context(), on, *module)
				})
			if err != nil {
				return err
			}
			if asJSON {
				err = answerJSON(cmd, result)
			} else {
				err = answer(cmd, display.PluginCheck(result))
			}
			if err == nil && !result.Passed {
				return exit(statusNo)
			}
			return err
		},
	}
	addPluginLimitFlags(cmd, &limits.Plugins)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return cmd
}
