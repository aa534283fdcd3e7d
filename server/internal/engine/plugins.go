package engine

import (
	"context"
	"sync"

	"github.com/fairground-sim/fairground/plugins/host"
)

// PluginLimits bound each plugin. A field that is zero stands for its default.
type PluginLimits = host.Limits

// plugins returns an Engine's host, which is made at its first run and stays until the process ends.
type plugins func() (*host.Host, error)

var defaultPlugins = newPlugins(PluginLimits{})

func newPlugins(limits PluginLimits) plugins {
	return sync.OnceValues(func() (*host.Host, error) {
		return host.New(context.Background(), host.Options{Limits: limits, CacheDir: cacheDir("plugins")})
	})
}

func (p plugins) session(ctx context.Context) (*host.Session, error) {
	h, err := p()
	if err != nil {
		return nil, err
	}
	return h.Session(ctx), nil
}
