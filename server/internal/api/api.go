// Package api serves the page and the HTTP API. docs/reference/api.md describes the routes.
package api

import (
	"context"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/jobs"
	"github.com/fairground-sim/fairground/server/internal/replay"
	"github.com/fairground-sim/fairground/server/internal/simulate"
	"github.com/fairground-sim/fairground/server/internal/store"
)

const contentSecurityPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' data:; " +
	"object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Config configures a server.
type Config struct {
	Engine engine.Engine
	// Build names the simulator that Engine runs. Only its stored results answer a request.
	Build   string
	Store   *store.Store
	Queue   store.Queue
	Site    fs.FS
	Access  Access
	Limits  Limits
	Log     *slog.Logger
	Metrics *prometheus.Registry
	// Stopping is closed when the server is told to stop, which ends the streams of events.
	Stopping <-chan struct{}
}

type server struct {
	Config
	echo    *echo.Echo
	api     huma.API
	local   simulate.Local
	replays *replay.Cache
	// runs admits the requests that simulate, and uploads those that only store.
	runs             *runLimiter
	uploads, streams quota
}

// New returns the handler of every route.
func New(config Config) (http.Handler, error) {
	s := newServer(config)
	s.addAnswers()
	s.addEvaluations()
	s.addSweeps()
	s.addPlugins()
	s.addYARNViews()
	if err := s.addReference(); err != nil {
		return nil, err
	}
	return s.echo, addSite(s.echo, config.Site)
}

// NewStatus returns a worker's handler, which has only the health checks and the metrics.
func NewStatus(config Config) http.Handler { return newServer(config).echo }

func newServer(config Config) *server {
	s := &server{
		Config: config, echo: echo.New(), local: simulate.Local{Engine: config.Engine},
		replays: &replay.Cache{Store: config.Store, Engine: config.Engine},
		runs:    newRunLimiter(config.Limits), uploads: make(quota, config.Limits.Running+config.Limits.Waiting), streams: make(quota, mostStreams),
	}
	s.echo.HTTPErrorHandler, s.echo.IPExtractor = s.sendProblem, echo.ExtractIPDirect()
	s.echo.Pre(unescapePath)
	s.echo.Use(
		s.observe(),
		middleware.RecoverWithConfig(middleware.RecoverConfig{DisableStackAll: true, LogErrorFunc: withStack}),
		middleware.SecureWithConfig(middleware.SecureConfig{
			ContentSecurityPolicy: contentSecurityPolicy,
			ContentTypeNosniff:    "nosniff",
			ReferrerPolicy:        "no-referrer",
		}),
		s.checkHost, checkOrigin(), s.limitRate(), s.checkToken,
		middleware.GzipWithConfig(middleware.GzipConfig{MinLength: 1024, Skipper: isNeverGzipped}),
	)
	s.api = newAPI(s.echo, config.Access.Token != "")
	s.addStatus()
	return s
}

// unescapePath lets a client escape more than it must. Echo would match, and pass on, the path as it was sent.
func unescapePath(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Request().URL.RawPath = ""
		return next(c)
	}
}

// cancelTime is how long a request that a shutdown has cancelled may take to send its error.
const cancelTime = 2 * time.Second

// Serve answers on listener until ctx ends, and then lets requests finish.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	requests, cancelRequests := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelRequests()
	server := &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	defer time.AfterFunc(jobs.Grace, cancelRequests).Stop()
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), jobs.Grace+cancelTime)
	defer cancel()
	if server.Shutdown(deadline) != nil {
		return server.Close()
	}
	return nil
}
