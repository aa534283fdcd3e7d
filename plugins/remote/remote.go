// Package remote runs plugins for a core that is itself WebAssembly, and so has
// no engine: its host runs them. At the other end is plugins/host's
// Session.Exchange, or the page, for which this end also meters the modules.
package remote

import (
	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/plugins/internal/sandbox"
)

// Opener returns a core.Host's Plugins. Pause, which may be nil, is that Host's.
func Opener(exchange func(request []byte) (reply []byte, err error), pause func()) policy.Opener {
	runtime := &sandbox.Remote{Exchange: exchange, Pause: pause}
	return func(module []byte, params map[string]string, seed int64) (*policy.Plugin, error) {
		return sandbox.Open(runtime, module, params, seed)
	}
}
