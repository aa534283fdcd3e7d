//go:build linux

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"

	json "github.com/goccy/go-json"
)

// server is a running build/out/fairground.
type server struct {
	process *exec.Cmd
	address string
	client  *http.Client
}

// start gives each server empty data, and the compile cache of those before it.
func (b *bench) start(flags ...string) (*server, error) {
	data, err := os.MkdirTemp(b.dir, "data")
	if err != nil {
		return nil, err
	}
	where := []string{"--data", data}
	if b.database != "" {
		where = []string{"--database", b.database}
	}
	s := &server{client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	s.process = exec.Command("build/out/fairground", append(append([]string{"serve", "--listen", "127.0.0.1:0", "--max-rate", "0", "--log-level", "warn"}, where...), flags...)...)
	s.process.Env, s.process.Stderr = append(os.Environ(), "XDG_CACHE_HOME="+b.cache), os.Stderr
	stdout, err := s.process.StdoutPipe()
	err = errors.Join(err, s.process.Start())
	if err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	_, s.address, _ = strings.Cut(strings.TrimSpace(line), " at ")
	return s, err
}

func (s *server) stop() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

func (s *server) call(method, path, contentType string, body []byte) ([]byte, error) {
	request, err := http.NewRequest(method, s.address+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s: %s", path, answer)
	}
	return answer, err
}

func (s *server) get(path string) ([]byte, error) { return s.call(http.MethodGet, path, "", nil) }

func idOf(answer []byte, err error) (string, error) {
	var created struct{ ID string }
	if err == nil {
		err = json.Unmarshal(answer, &created)
	}
	return created.ID, err
}

// seeds makes each request different, so that none is answered from a stored result.
var seeds atomic.Int64

// post sends a scenario of two queues and ten nodes, in which each of two apps has that many tasks.
func (s *server) post(route string, tasks int) ([]byte, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("files", "scenario.yaml") // a Buffer takes everything
	fmt.Fprintf(file, `seed: %d
config: {yarn.scheduler.capacity.root.queues: "a,b", yarn.scheduler.capacity.root.a.capacity: 70, yarn.scheduler.capacity.root.b.capacity: 30}
nodes: [{name: n, count: 10, resources: {memory: 16Gi, vcores: 8}}]
apps:
  - {name: x, queue: a, tasks: [{name: t, count: %[2]d, resources: {memory: 2Gi}, duration: 1m}]}
  - {name: y, queue: b, tasks: [{name: t, count: %[2]d, resources: {memory: 1Gi}, duration: 20s}]}
`, seeds.Add(1), tasks)
	_ = form.Close()
	return s.call(http.MethodPost, "api/v1/"+route, form.FormDataContentType(), body.Bytes())
}

const smallTasks = 50

func (s *server) evaluate() error {
	_, err := s.post("evaluate", smallTasks)
	return err
}

// evaluateStored submits a stored run, and waits for its report.
func (s *server) evaluateStored(query string) error {
	id, err := idOf(s.post("evaluations"+query, smallTasks))
	if err != nil {
		return err
	}
	if _, err := s.get("api/v1/evaluations/" + id + "/events"); err != nil {
		return err
	}
	answer, err := s.get("api/v1/evaluations/" + id)
	if err == nil && !bytes.Contains(answer, []byte(`"state":"done","cached":false`)) {
		err = fmt.Errorf("an evaluation ended as %.500s", answer)
	}
	return err
}

func (s *server) addPlugin(module []byte) (id string, err error) {
	return idOf(s.call(http.MethodPost, "api/v1/plugins", "application/wasm", module))
}
