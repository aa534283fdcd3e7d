package engine

import (
	"context"
	"runtime"
	"sync"

	"github.com/fairground-sim/fairground/plugins/host"
)

// PluginLimits bound each plugin. A field that is zero stands for its default.
type PluginLimits = host.Limits

// plugins returns an Engine's host, which is made at its first run and stays until the process ends.
type plugins func() (*host.Host, error)

var defaultPlugins = newPlugins(Limits{})

func newPlugins(limits Limits) plugins {
	options := host.Options{Limits: limits.Plugins}
	if limits.OneUser {
		options.Compilers = runtime.GOMAXPROCS(0)
	}
	return sync.OnceValues(func() (*host.Host, error) {
		options.CacheDir = cacheDir("plugins")
		return host.New(options)
	})
}

func (p plugins) session(ctx context.Context) (*host.Session, error) {
	h, err := p()
	if err != nil {
		return nil, err
	}
	return h.Session(ctx), nil
}
