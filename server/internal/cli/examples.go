package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/server/internal/display"
)

func examplesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "examples [NAME DIR]",
		Short:   "List the bundled examples, or copy one into a folder",
		Example: "  fairground examples\n  fairground examples stuck-jobs demo",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 0 && len(args) != 2 {
				return usageError(cmd, errors.New("give an example's name and a folder to copy it into; give neither to list the examples"))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			response, err := core.Send(cmd.Context(), core.NewEngine(core.Host{}), core.Request{Examples: &struct{}{}})
			if err != nil {
				return err
			}
			if len(args) == 0 {
				defer fmt.Fprintln(cmd.ErrOrStderr(), "\nCopy one with: fairground examples NAME DIR")
				return answer(cmd, display.Examples(response.Examples))
			}
			var names []string
			for _, example := range response.Examples {
				if example.Name == args[0] {
					return copyExample(cmd, example, args[1])
				}
				names = append(names, example.Name)
			}
			return fmt.Errorf("no example is named %q; there are %s", args[0], strings.Join(names, ", "))
		},
	}
}

// copyExample writes nothing if the folder has a file of the same name with other content.
func copyExample(cmd *cobra.Command, example core.Example, dir string) error {
	paths := make([]string, len(example.Files))
	for i, file := range example.Files {
		paths[i] = filepath.Join(dir, filepath.FromSlash(file.Name))
		old, err := os.ReadFile(paths[i])
		switch {
		case errors.Is(err, fs.ErrNotExist):
			if _, err := os.Lstat(paths[i]); err == nil {
				return fmt.Errorf("%s is a link to a file that does not exist; choose another folder", paths[i])
			}
		case err != nil:
			return err
		case !bytes.Equal(old, file.Data):
			return fmt.Errorf("%s exists and differs from the example's; choose another folder", paths[i])
		}
	}
	for i, file := range example.Files {
		if err := writeUnlessExists(paths[i], file.Data); err != nil {
			return err
		}
	}
	i := slices.IndexFunc(paths, func(path string) bool { return filepath.Base(path) == "scenario.yaml" })
	if i >= 0 {
		defer fmt.Fprintln(cmd.ErrOrStderr(), "\nRun it with: fairground run", display.Text(paths[i]))
	}
	return answer(cmd, display.Lines(strings.Join(paths, "\n"))+"\n")
}

// writeUnlessExists makes a file and its folder. It leaves alone anything that has the name already, such as a link.
func writeUnlessExists(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		// A partial file would make the command fail when it is repeated.
		_ = os.Remove(path)
		return err
	}
	return nil
}
