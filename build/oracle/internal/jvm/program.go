package jvm

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	json "github.com/goccy/go-json"
)

// Program is a project's target/oracle.jar. It is built and started only when
// a question is not in the cache.
type Program struct {
	// Flags go to the JVM.
	Flags []string
	// Fresh has every question put to the program, whatever the cache holds.
	Fresh bool

	dir, hash, cache string

	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

// Open prepares the Maven project in dir.
func Open(dir string, flags ...string) (*Program, error) {
	hash, err := sourceHash(dir)
	if err != nil {
		return nil, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	cache = filepath.Join(cache, "fairground", "oracle", filepath.Base(dir)+"-"+hash)
	return &Program{Flags: flags, dir: dir, hash: hash, cache: cache}, os.MkdirAll(cache, 0o755)
}

// Ask encodes the question, and decodes the program's line into answer.
func (p *Program) Ask(ctx context.Context, question, answer any) error {
	line, err := json.Marshal(question)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(line)
	file := filepath.Join(p.cache, hex.EncodeToString(sum[:16]))
	reply, err := os.ReadFile(file)
	if err != nil || p.Fresh {
		if reply, err = p.exchange(ctx, line); err != nil {
			return err
		}
		if err := store(file, reply); err != nil {
			return err
		}
	}
	return json.Unmarshal(reply, answer)
}

// store writes by renaming, as several runs may share the cache.
func store(file string, data []byte) error {
	partial := fmt.Sprintf("%s.%d", file, os.Getpid())
	if err := os.WriteFile(partial, data, 0o644); err != nil {
		return err
	}
	return os.Rename(partial, file)
}

func (p *Program) exchange(ctx context.Context, line []byte) (reply []byte, err error) {
	if p.process == nil {
		if err := p.start(ctx); err != nil {
			return nil, err
		}
	}
	if _, err = p.in.Write(append(line, '\n')); err == nil {
		reply, err = p.out.ReadBytes('\n')
	}
	if err != nil {
		p.Close()
		return nil, fmt.Errorf("the JVM ended without an answer: %w", err)
	}
	return reply, nil
}

func (p *Program) start(ctx context.Context) error {
	jar, err := build(ctx, p.dir, p.hash)
	if err != nil {
		return err
	}
	process := exec.CommandContext(ctx, "java", slices.Concat(p.Flags, []string{"-jar", jar})...)
	process.Stderr = os.Stderr
	if p.in, err = process.StdinPipe(); err != nil {
		return err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	p.process, p.out = process, bufio.NewReader(out)
	return nil
}

// Close ends the program, if it was started. A later question starts it again.
func (p *Program) Close() {
	if p.process != nil {
		p.in.Close()
		_ = p.process.Wait() // it has already written any fault to standard error
		p.process = nil
	}
}
