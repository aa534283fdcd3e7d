//go:build unix

// Package postgrestest runs a PostgreSQL server for tests, on loopback and in a temporary folder.
package postgrestest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// Server must be closed.
type Server struct {
	programs, dir, address string
	// owner is nil unless the test runs as root, which PostgreSQL refuses to do.
	owner     *syscall.Credential
	databases atomic.Int64
}

// Start returns a server that is ready.
func Start() (s *Server, err error) {
	s = &Server{}
	if s.programs, err = findPrograms(); err != nil {
		return nil, err
	}
	if s.dir, err = os.MkdirTemp("", "postgres"); err != nil {
		return nil, err
	}
	for _, step := range []func() error{s.leaveRoot, s.create, s.Resume} {
		if err := step(); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

// findPrograms looks where Debian keeps them too, which is not on PATH.
func findPrograms() (string, error) {
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl"); found != nil {
		return filepath.Dir(found[len(found)-1]), nil
	} else if path, err := exec.LookPath("pg_ctl"); err == nil {
		return filepath.Dir(path), nil
	}
	return "", errors.New("the tests need PostgreSQL's server; on Debian, install postgresql")
}

func (s *Server) leaveRoot() error {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	s.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return errors.Join(uidErr, gidErr, os.Chown(s.dir, uid, gid))
}

func (s *Server) create() error {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer free.Close()
	s.address = free.Addr().String()
	return s.run("initdb", "--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--no-locale")
}

func (s *Server) run(program string, args ...string) error {
	cmd := exec.Command(filepath.Join(s.programs, program), append(args, "--pgdata=data")...)
	cmd.Dir, cmd.SysProcAttr = s.dir, &syscall.SysProcAttr{Credential: s.owner}
	if output, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		return fmt.Errorf("%s: %w\n%s%s", program, err, output, log)
	}
	return nil
}

// Resume starts the server after Crash.
func (s *Server) Resume() error {
	host, port, _ := net.SplitHostPort(s.address)
	// Only the server is ever killed, never the machine, so nothing needs to reach the disk.
	return s.run("pg_ctl", "start", "--wait", "--log=log", "--options=-F -k '' -h "+host+" -p "+port)
}

// Crash stops the server with no clean shutdown.
func (s *Server) Crash() error { return s.run("pg_ctl", "stop", "--wait", "--mode=immediate") }

// Close stops the server, and deletes its folder.
func (s *Server) Close() {
	_ = s.Crash()
	_ = os.RemoveAll(s.dir)
}

// NewDatabase makes an empty database, and returns its URL.
func (s *Server) NewDatabase(ctx context.Context) (string, error) {
	name, server := fmt.Sprintf("test%d", s.databases.Add(1)), "postgres://test@"+s.address+"/"
	connection, err := pgx.Connect(ctx, server+"postgres")
	if err != nil {
		return "", err
	}
	defer connection.Close(ctx)
	_, err = connection.Exec(ctx, "CREATE DATABASE "+name)
	return server + name, err
}
