package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/fairground-sim/fairground/server/internal/store"
)

// smallDisk returns a folder on a file system of 16 MiB. Only a process with namespaces of its own may
// mount one, so the test is first run again in such a process, and this one gets an empty name.
func smallDisk(t *testing.T) string {
	const variable = "FAIRGROUND_TEST_DISK"
	if dir := os.Getenv(variable); dir != "" {
		if err := syscall.Mount("none", dir, "tmpfs", 0, "size=16m"); err != nil {
			t.Skipf("this system does not let a test mount a file system: %v", err)
		}
		return dir
	}
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.timeout=3m", "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), variable+"="+t.TempDir())
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := again.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		t.Fatalf("%s", output)
	} else if err != nil || bytes.Contains(output, []byte("--- SKIP")) {
		t.Skipf("this system gives a test no namespace to mount in: %v\n%s", err, output)
	}
	return ""
}

func request(t *testing.T, method, address, contentType string, body io.Reader) (status int, location, text string) {
	t.Helper()
	sent, err := http.NewRequestWithContext(t.Context(), method, address, body)
	must(t, err)
	sent.Header.Set("Content-Type", contentType)
	response, err := http.DefaultClient.Do(sent)
	must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, strings.TrimPrefix(response.Header.Get("Location"), "/"), string(answer)
}

func expectStatus(t *testing.T, method, address string, want int) {
	t.Helper()
	if status, _, text := request(t, method, address, "", nil); status != want {
		t.Fatalf("%s %s gives %d, want %d: %s", method, address, status, want, text)
	}
}

// storeLarge submits a scenario of that many bytes. It returns the evaluation's path, or nothing if the disk is full.
func storeLarge(t *testing.T, address string, size int) string {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile("files", "scenario.yaml")
	must(t, err)
	text, err := os.ReadFile(small)
	must(t, err)
	// Empty lines are stored, because line numbers are kept.
	fmt.Fprint(part, string(text), strings.Repeat("\n", size))
	must(t, form.Close())
	status, path, answer := request(t, http.MethodPost, address+"api/v1/evaluations", form.FormDataContentType(), &body)
	if status != http.StatusAccepted && (status != http.StatusServiceUnavailable || !strings.Contains(answer, `"disk-full"`)) {
		t.Fatalf("status %d: %s", status, answer)
	}
	return path
}

// fillUp submits until the server refuses. The first evaluation is larger than the space that is kept for deleting.
func fillUp(t *testing.T, address string) (paths []string) {
	for size := 4 << 20; ; size = 1<<20 + len(paths) {
		path := storeLarge(t, address, size)
		if path == "" {
			return paths
		}
		paths = append(paths, path)
	}
}

// expectAWayOut deletes the first two evaluations, and expects all the others, and a new one, to get their results.
func expectAWayOut(t *testing.T, address string, paths []string) {
	t.Helper()
	expectStatus(t, http.MethodGet, address+"readyz", http.StatusServiceUnavailable)
	expectStatus(t, http.MethodGet, address+"healthz", http.StatusOK)
	expectStatus(t, http.MethodDelete, address+paths[0], http.StatusNoContent)
	expectStatus(t, http.MethodDelete, address+paths[1], http.StatusNoContent)
	expectStatus(t, http.MethodGet, address+"readyz", http.StatusOK)
	for _, path := range append(paths[2:], storeLarge(t, address, 1000)) {
		eventually(func() bool { return getJSON[store.Evaluation](t, address+path).State.Final() })
		if e := getJSON[store.Evaluation](t, address+path); e.State != store.Done {
			t.Errorf("an accepted run is %s: %+v", e.State, e.Error)
		}
	}
}

func TestDeletingIsAWayOutOfAFullDisk(t *testing.T) {
	disk := smallDisk(t)
	if disk == "" {
		return
	}
	fillRest := func() {
		err := os.WriteFile(filepath.Join(disk, "other"), make([]byte, 16<<20), 0o600)
		if !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("filling the disk gave %v", err)
		}
	}
	for _, restart := range []bool{false, true} {
		server := startServer(t, "--data", filepath.Join(disk, "data"), "--engine", "native", "--lost-after", "1s")
		paths := fillUp(t, server.address)
		expectStatus(t, http.MethodGet, server.address+"readyz", http.StatusServiceUnavailable)
		if restart {
			server.stop(t)
		}
		fillRest()
		if restart {
			server = startServer(t, server.Args[6:]...)
		}
		expectAWayOut(t, server.address, paths)
		server.stop(t)
		must(t, errors.Join(os.RemoveAll(filepath.Join(disk, "data")), os.Remove(filepath.Join(disk, "other"))))
	}
}

func TestDeletingIsAWayOutOfALimitOnFileSize(t *testing.T) {
	server := startServer(t, "--data", t.TempDir(), "--engine", "native")
	must(t, unix.Prlimit(server.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 8 << 20, Max: 8 << 20}, nil))
	expectAWayOut(t, server.address, fillUp(t, server.address))
}
