package checkpoint

const (
	maxCopies = 32
	maxBytes  = 64 << 20
	// A copy is made only after one unit of work for this many of its bytes,
	// which holds copying to a small share of a run.
	bytesPerWork = 64
)

// Store keeps copies of a state, evenly spaced in work and within a fixed budget.
// When it is full it drops every other copy, and doubles the spacing.
type Store[T any] struct {
	pause          func()
	copies         []kept[T]
	spacing, since int
}

type kept[T any] struct {
	timeMs int64
	bytes  int
	state  *T
}

// NewStore keeps the initial state, which it never drops.
func NewStore[T any](initial *T, pause func()) *Store[T] {
	s := &Store[T]{pause: pause}
	s.keep(initial, 0)
	return s
}

// SaveIfDue counts work done, and keeps a copy of state if one is due. The state
// holds nothing that happens after timeMs.
func (s *Store[T]) SaveIfDue(state *T, timeMs int64, work int) {
	if s.since += work; s.since < s.spacing {
		return
	}
	s.keep(state, timeMs)
	for len(s.copies) > maxCopies || len(s.copies) > 1 && s.bytes() > maxBytes {
		s.thin()
	}
}

func (s *Store[T]) keep(state *T, timeMs int64) {
	copied, bytes := Copy(state, s.pause)
	s.copies = append(s.copies, kept[T]{timeMs, bytes, copied})
	s.spacing, s.since = max(s.spacing, bytes/bytesPerWork), 0
}

func (s *Store[T]) bytes() (total int) {
	for _, c := range s.copies {
		total += c.bytes
	}
	return total
}

func (s *Store[T]) thin() {
	var rest []kept[T]
	for i := 0; i < len(s.copies); i += 2 {
		rest = append(rest, s.copies[i])
	}
	s.copies, s.spacing = rest, 2*s.spacing
}

func (s *Store[T]) latest(timeMs int64) kept[T] {
	i := len(s.copies) - 1
	for i > 0 && s.copies[i].timeMs > timeMs {
		i--
	}
	return s.copies[i]
}

// LatestTimeMs is the time of the state that Restore would give.
func (s *Store[T]) LatestTimeMs(timeMs int64) int64 { return s.latest(timeMs).timeMs }

// Restore returns a fresh copy of the latest state that has not passed timeMs.
func (s *Store[T]) Restore(timeMs int64) *T {
	state, _ := Copy(s.latest(timeMs).state, s.pause)
	return state
}
