package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// maxFileMiB stops a wrong argument, such as a disk image, from filling memory.
const maxFileMiB = 256

// withFiles reads the named files into input and calls ask. While the core
// answers that a scenario names others, it adds those and asks again.
func withFiles(ctx context.Context, names []string, input *core.Input, ask func() error) error {
	for {
		if err := addFiles(ctx, input, names); err != nil {
			return err
		}
		err := ask()
		var failure *core.Error
		if !errors.As(err, &failure) {
			return err
		}
		// For a file that is not there, the core's own finding is best: it has the line that names it.
		names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(failure.Missing))), func(name string) bool {
			_, err := os.Stat(filepath.FromSlash(name))
			sent := slices.ContainsFunc(input.Files, func(f scenario.File) bool { return f.Name == name })
			return sent || errors.Is(err, fs.ErrNotExist)
		})
		if len(names) == 0 {
			return err
		}
	}
}

func addFiles(ctx context.Context, input *core.Input, names []string) error {
	var findings []report.Finding
	for _, name := range names {
		data, err := readUnlessCancelled(ctx, filepath.FromSlash(name))
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if inPath, ok := errors.AsType[*fs.PathError](err); ok {
			err = inPath.Err
		}
		if err != nil {
			findings = append(findings, report.Finding{Severity: report.Error, Code: "unreadable-file", File: name, Message: err.Error()})
		}
		input.Files = append(input.Files, scenario.File{Name: filepath.ToSlash(name), Data: data})
	}
	if findings != nil {
		return &core.Error{Kind: core.Unreadable, Findings: findings}
	}
	return nil
}

// readUnlessCancelled lets Ctrl-C end the wait for a pipe or a terminal.
func readUnlessCancelled(ctx context.Context, path string) ([]byte, error) {
	var (
		data []byte
		done = make(chan error, 1)
	)
	go func() {
		var err error
		data, err = read(path)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		return data, err
	}
}

func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileMiB<<20+1))
	if len(data) > maxFileMiB<<20 {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", maxFileMiB)
	}
	return data, err
}
