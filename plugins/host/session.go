package host

import (
	"context"
	"errors"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/plugins/internal/sandbox"
)

// Session holds the plugins of one core, of which the latest four stay alive. It
// is not safe for concurrent use.
type Session struct{ runtime session }

// Session returns a Session, which must be closed. Its plugins stop within milliseconds of ctx's end.
func (h *Host) Session(ctx context.Context) *Session {
	return &Session{session{host: h, ctx: ctx, programs: map[string]*program{}, instances: map[int]*instance{}}}
}

// Open is a core.Host's Plugins, for a native core.
func (s *Session) Open(module []byte, params map[string]string, seed int64) (*policy.Plugin, error) {
	return sandbox.Open(&s.runtime, module, params, seed)
}

// Exchange serves core.wasm's one import instead: give it to wasm/host's Start.
func (s *Session) Exchange(request []byte) ([]byte, error) { return sandbox.Serve(&s.runtime, request) }

// Close frees the plugins' memory.
func (s *Session) Close() {
	for id := range s.runtime.instances {
		s.runtime.drop(id)
	}
	for _, p := range s.runtime.programs {
		s.runtime.host.release(p)
	}
	clear(s.runtime.programs)
}

// session implements sandbox.Runtime.
type session struct {
	host      *Host
	ctx       context.Context
	programs  map[string]*program
	instances map[int]*instance
	started   int
}

var errGone = errors.New("its instance has been closed")

func (s *session) Load(module []byte) (*sandbox.Program, error) {
	p, err := s.host.acquire(s.ctx, module)
	if err != nil {
		return nil, err
	}
	if s.programs[p.SHA256] != nil {
		s.host.release(p)
	}
	s.programs[p.SHA256] = p
	return p.Program, nil
}

func (s *session) Start(launch sandbox.Launch) (int, error) {
	p := s.programs[launch.SHA256]
	if p == nil {
		return 0, errGone
	}
	ctx := experimental.WithMemoryAllocator(s.ctx, experimental.MemoryAllocatorFunc(newMemory))
	// The instance has no name, so that many can run at once.
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions()
	guest, err := p.code.Runtime.InstantiateModule(ctx, p.code.Compiled, config)
	if err != nil {
		return 0, sandbox.ErrInvalid
	}
	s.started++
	s.drop(s.started - sandbox.MaxInstances)
	s.instances[s.started] = newInstance(s.ctx, guest, launch)
	return s.started, nil
}

func (s *session) Call(id int, export string, input []byte, fuel int64) (*sandbox.Result, error) {
	i := s.instances[id]
	if i == nil {
		return nil, errGone
	}
	return i.call(export, input, fuel)
}

func (s *session) drop(id int) {
	if i := s.instances[id]; i != nil {
		_ = i.guest.Close(context.Background())
		delete(s.instances, id)
	}
}
