package api

import (
	"context"
	"log/slog"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/fairground-sim/fairground/server/internal/store"
)

const (
	metricsPath = "/metrics"
	// probeTime limits a database query for a health check or a metric.
	probeTime = 2 * time.Second
)

type health struct {
	Status     string `json:"status" enum:"ok"`
	Build      string `json:"build"`
	NeedsToken bool   `json:"needsToken"`
}

func (s *server) addStatus() {
	const tag = "Status"
	healthy := health{"ok", s.Build, s.Access.Token != ""}
	route(s, tag, operation{id: "health", call: "GET /healthz", summary: "Say that the process is alive"},
		func(call, *struct{}) (*reply[health], error) { return replyWith(healthy, nil) })
	s.echo.HEAD("/healthz", func(c echo.Context) error { return c.NoContent(http.StatusOK) })
	route(s, tag, operation{id: "ready", call: "GET /readyz", summary: "Say that the database answers, and has room"},
		func(c call, _ *struct{}) (*reply[health], error) {
			ctx, cancel := context.WithTimeout(c.ctx, probeTime)
			defer cancel()
			return replyWith(healthy, s.Store.Ready(ctx))
		})

	for _, state := range []store.State{store.Queued, store.Running} {
		promauto.With(s.Metrics).NewGaugeFunc(prometheus.GaugeOpts{
			Name: "fairground_evaluations", Help: "Stored evaluations that have not ended, over all processes.", ConstLabels: prometheus.Labels{"state": string(state)},
		}, func() float64 {
			ctx, cancel := context.WithTimeout(context.Background(), probeTime)
			defer cancel()
			n, err := s.Store.Unfinished(ctx, state)
			if err != nil {
				return math.NaN()
			}
			return float64(n)
		})
	}
	metrics := promhttp.HandlerFor(s.Metrics, promhttp.HandlerOpts{})
	route(s, tag, operation{id: "metrics", call: "GET " + metricsPath, summary: "Give Prometheus its metrics", answers: map[string]any{echo.MIMETextPlain: ""}},
		func(c call, _ *struct{}) (*huma.StreamResponse, error) {
			return &huma.StreamResponse{Body: func(huma.Context) { metrics.ServeHTTP(c.Response(), c.Request()) }}, nil
		})
}

// observe times and logs each request. Labels hold routes, never paths, so that their number is bounded.
func (s *server) observe() echo.MiddlewareFunc {
	durations := promauto.With(s.Metrics).NewHistogramVec(prometheus.HistogramOpts{
		Name: "fairground_http_request_duration_seconds", Help: "Time to answer a request.", Buckets: prometheus.ExponentialBuckets(0.001, 4, 10),
	}, []string{"route", "status"})
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			began := time.Now()
			if err := next(c); err != nil {
				c.Error(err)
			}
			request, status, took, level := c.Request(), c.Response().Status, time.Since(began), slog.LevelDebug
			durations.WithLabelValues(c.Path(), strconv.Itoa(status)).Observe(took.Seconds())
			if isGuarded(c.Path()) && c.Path() != metricsPath {
				level = slog.LevelInfo
			}
			s.Log.Log(request.Context(), level, "request", "method", request.Method, "path", request.URL.Path, "status", status, "took", took, "from", c.RealIP())
			return nil
		}
	}
}
