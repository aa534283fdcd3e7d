// Package api serves the page and the HTTP API. docs/api.md describes the routes.
package api

import (
	"context"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"time"

	json "github.com/goccy/go-json"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/server/internal/engine"
)

const contentSecurityPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; " +
	"object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Config is what a server is made of.
type Config struct {
	Engine engine.Engine
	Site   fs.FS
	Limits Limits
	Log    *slog.Logger
}

type server struct {
	Config
	gate *gate
}

// New returns the handler of every route.
func New(config Config) (http.Handler, error) {
	s := &server{Config: config, gate: newGate(config.Limits)}
	e := echo.New()
	e.HTTPErrorHandler = s.sendProblem
	e.Use(
		middleware.RecoverWithConfig(middleware.RecoverConfig{DisableStackAll: true, LogErrorFunc: withStack}),
		middleware.SecureWithConfig(middleware.SecureConfig{
			ContentSecurityPolicy: contentSecurityPolicy,
			ContentTypeNosniff:    "nosniff",
			ReferrerPolicy:        "no-referrer",
		}),
	)
	e.Match([]string{http.MethodGet, http.MethodHead}, "/healthz", health)
	simulation := []echo.MiddlewareFunc{sameOrigin, s.gate.admit, middleware.GzipWithConfig(middleware.GzipConfig{MinLength: 1024})}
	e.POST("/api/v1/evaluate", s.evaluate, simulation...)
	e.POST("/api/v1/check", s.check, simulation...)
	e.POST("/api/v1/explain", s.explain, simulation...)
	e.POST("/api/v1/compare", s.compare, simulation...)
	return e, addSite(e, config.Site)
}

func health(c echo.Context) error {
	return send(c, http.StatusOK, echo.MIMEApplicationJSON, map[string]string{"status": "ok", "build": core.Build})
}

// sameOrigin keeps another site's page from spending this server's time through a visitor's browser.
func sameOrigin(next echo.HandlerFunc) echo.HandlerFunc {
	protection := http.NewCrossOriginProtection()
	return func(c echo.Context) error {
		if protection.Check(c.Request()) != nil {
			return newProblem(http.StatusForbidden, "cross-origin", "a page from another origin may not call this API")
		}
		return next(c)
	}
}

func send(c echo.Context, status int, contentType string, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return c.Blob(status, contentType, append(body, '\n'))
}

const (
	// shutdownGrace is how long runs may go on after the order to stop, and
	// lastWords how long those that are then cancelled have to say so.
	shutdownGrace = 10 * time.Second
	lastWords     = 2 * time.Second
)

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
	defer time.AfterFunc(shutdownGrace, cancelRequests).Stop()
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace+lastWords)
	defer cancel()
	if server.Shutdown(deadline) != nil {
		return server.Close()
	}
	return nil
}
