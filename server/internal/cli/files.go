package cli

import (
	"cmp"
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

// maxFileMiB is the core's limit too. Here it stops a wrong argument, such as a
// disk image, from filling memory.
const maxFileMiB = 64

// withFiles reads the named files into input and calls ask. While the core
// answers that a scenario names others, it adds those and asks again.
func withFiles(ctx context.Context, names []string, input *core.Input, ask func() error) error {
	var unread []report.Finding
	add := func(name string) {
		if data, err := readUnlessCancelled(ctx, filepath.FromSlash(name)); err != nil {
			unread = append(unread, unreadable(name, err))
		} else {
			input.Files = append(input.Files, scenario.File{Name: filepath.ToSlash(name), Data: data})
		}
	}
	for _, name := range names {
		add(name)
	}
	if unread != nil {
		return cmp.Or[error](ctx.Err(), &core.Error{Kind: core.Unreadable, Findings: unread})
	}

	given, tried := slices.Clone(input.Files), map[string]bool{}
	for {
		err := ask()
		failure, ok := errors.AsType[*core.Error](err)
		if !ok {
			return err
		}
		wanted := slices.DeleteFunc(failure.Missing, func(name string) bool { return tried[name] })
		if len(wanted) == 0 {
			// The core has the line that names a file, and unread has why it could not be had.
			failure.Findings = append(failure.Findings, unread...)
			return failure
		}
		for _, name := range wanted {
			tried[name] = true
			// Given under another spelling as well, a trace would count twice.
			if i := slices.IndexFunc(given, func(f scenario.File) bool { return sameFile(f.Name, name) }); i >= 0 {
				input.Files[i].Name, given[i].Name = name, ""
			} else {
				add(name)
			}
		}
	}
}

func unreadable(name string, err error) report.Finding {
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = inPath.Err
	}
	return report.Finding{Severity: report.Error, Code: "unreadable-file", File: name, Message: err.Error()}
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(filepath.FromSlash(a))
	second, errB := os.Stat(filepath.FromSlash(b))
	return errA == nil && errB == nil && os.SameFile(first, second)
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
