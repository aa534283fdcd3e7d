package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/fairground-sim/fairground/build/assets"
	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/server/internal/api"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/jobs"
	"github.com/fairground-sim/fairground/server/internal/redaction"
	"github.com/fairground-sim/fairground/server/internal/store"
)

// databaseVariable keeps a password out of the list of processes.
const databaseVariable = "FAIRGROUND_DATABASE"

// shortestRedactionLimit keeps a very low --max-run-time from refusing ordinary uploads.
const shortestRedactionLimit = 10 * time.Second

// hosting holds the options that a server and a worker share.
type hosting struct {
	listen, database string
	access           api.Access
	kind             engine.Kind
	engineLimits     engine.Limits
	limits           api.Limits
	workers          int
	lostAfter        time.Duration
	logJSON          bool
	logLevel         slog.Level
	log              *slog.Logger
	storeOptions     store.Options
}

func (h *hosting) addFlags(cmd *cobra.Command, fewestWorkers int) {
	*h = hosting{
		kind: engine.WasmKind, engineLimits: engine.Limits{MemoryMiB: 2048}, limits: api.DefaultLimits(),
		workers: runtime.GOMAXPROCS(0), lostAfter: 15 * time.Second,
	}
	flags := cmd.Flags()
	flags.StringVar(&h.database, "database", "", "the `URL` of a PostgreSQL database (default: $"+databaseVariable+")")
	flags.StringVar(&h.access.Token, "token", "", "the bearer `token` that callers must send (default: $"+tokenVariable+")")
	flags.StringSliceVar(&h.access.Hosts, "allow-host", nil,
		"on a loopback address, also accept this host `name`, such as that of a proxy")
	flags.Var(&h.kind, "engine", "how to run the simulator; native is faster, but has no memory limit")
	flags.Var(countFlag{&h.workers, fewestWorkers, 1024}, "workers", "how many stored evaluations this process runs at once")
	flags.Var(durationFlag{&h.limits.RunTime}, "max-run-time", "how long a run may take")
	flags.Var(countFlag{&h.engineLimits.MemoryMiB, 64, 4096}, "max-memory",
		"the memory limit of a run under the wasm engine, in `MiB`")
	flags.Var(durationFlag{&h.lostAfter}, "lost-after", "how long a worker may be silent before others take its runs")
	flags.BoolVar(&h.logJSON, "log-json", false, "log in JSON, not as key=value")
	flags.TextVar(&h.logLevel, "log-level", slog.LevelInfo, "log from this `level` up: debug, info, warn or error")
	addPluginLimitFlags(cmd, &h.engineLimits.Plugins)
}

// process has the parts that a server and a worker share. A worker may have no listener.
type process struct {
	listener net.Listener
	pool     *jobs.Pool
	api      api.Config
}

// host runs the pool, and whatever start adds to the group, until the command is interrupted or one of them fails.
func (h *hosting) host(
	cmd *cobra.Command, open func(context.Context) (*store.Store, error),
	start func(context.Context, *errgroup.Group, *process) error,
) (err error) {
	if h.lostAfter < time.Second {
		return usageError(cmd, errors.New("--lost-after must be at least 1s"))
	}
	h.log = h.newLog(cmd)
	var p process
	if h.listen != "" || cmd.Name() == "serve" {
		p.listener, err = h.listenSafely()
		if err != nil {
			return err
		}
		defer p.listener.Close()
	}
	wasm, err := assets.Core()
	if err != nil {
		return err
	}
	// Go cannot preempt a goroutine that runs WebAssembly. So each run and each redaction gets its own processor, and
	// requests use the others.
	runtime.GOMAXPROCS(h.workers + 2*h.limits.Running + max(runtime.GOMAXPROCS(0), 2))
	runs := h.kind.OpenWith(h.engineLimits)
	h.storeOptions = store.Options{
		Redact: redaction.New(runs, h.limits.Running, max(h.limits.RunTime, shortestRedactionLimit)), Log: h.log,
	}
	stored, err := open(cmd.Context())
	if err != nil {
		return err
	}
	defer stored.Close()

	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	// core.Build changes only with a release, and core.wasm with any change to the simulator.
	build, metrics := fmt.Sprintf("%s+%.6x", core.Build, sha256.Sum256(wasm)), prometheus.NewRegistry()
	metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	p.pool, err = jobs.New(jobs.Config{
		Store: stored, Engine: runs, Build: build, Workers: h.workers, RunTime: h.limits.RunTime, LostAfter: h.lostAfter, Log: h.log, Metrics: metrics,
	})
	if err != nil {
		return err
	}
	p.api = api.Config{
		Engine: runs, Build: build, Store: stored, Queue: p.pool.Queue,
		Access: h.access, Limits: h.limits, Log: h.log, Metrics: metrics, Stopping: ctx.Done(),
	}
	group.Go(func() error { return p.pool.Run(ctx) })
	err = start(ctx, group, &p)
	if err != nil {
		stop()
	}
	return cmp.Or(err, group.Wait())
}

func (h *hosting) newLog(cmd *cobra.Command) *slog.Logger {
	options := &slog.HandlerOptions{Level: h.logLevel}
	if h.logJSON {
		return slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), options))
	}
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), options))
}

// listenSafely requires a token before it opens a port to other machines.
func (h *hosting) listenSafely() (net.Listener, error) {
	h.access.Token = strings.TrimSpace(cmp.Or(h.access.Token, os.Getenv(tokenVariable)))
	host, _, err := net.SplitHostPort(h.listen)
	if err != nil {
		return nil, fmt.Errorf("--listen takes a host and a port, such as 127.0.0.1:8080, not %q", h.listen)
	}
	h.access.AnyHost = !api.IsLoopback(host)
	if h.access.AnyHost && h.access.Token == "" {
		return nil, fmt.Errorf("other machines could reach %s, so it needs a token; give one with --token or %s",
			h.listen, tokenVariable)
	}
	return listen(h.listen)
}

func listen(address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	return listener, nil
}
