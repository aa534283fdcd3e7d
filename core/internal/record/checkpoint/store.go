package checkpoint

const (
	maxCopies = 32
	maxBytes  = 64 << 20
	// Between two copies, the run does at least one unit of work for this
	// many bytes of state. That keeps copying to a small part of a run's time.
	bytesPerWork = 64
)

// Store keeps copies of a state, evenly spaced in work and within a limit of memory.
// When it is full it drops every other copy, and doubles the spacing.
type Store[T any] struct {
	pause  func()
	copies []saved[T]
	// spacing is the work between two copies, and workSince the work since the latest.
	spacing, workSince int
}

type saved[T any] struct {
	timeMs int64
	bytes  int
	state  *T
}

// NewStore keeps the initial state, which it never drops.
func NewStore[T any](initial *T, pause func()) *Store[T] {
	s := &Store[T]{pause: pause}
	s.save(initial, 0)
	return s
}

// SaveIfDue counts work done, and keeps a copy of state if one is due. Nothing
// in the state may have happened after timeMs.
func (s *Store[T]) SaveIfDue(state *T, timeMs int64, work int) {
	s.workSince += work
	if s.workSince < s.spacing {
		return
	}
	s.save(state, timeMs)
	for len(s.copies) > maxCopies || len(s.copies) > 1 && s.bytes() > maxBytes {
		s.dropEveryOther()
	}
}

func (s *Store[T]) save(state *T, timeMs int64) {
	copied, bytes := Copy(state, s.pause)
	s.copies = append(s.copies, saved[T]{timeMs, bytes, copied})
	s.spacing, s.workSince = max(s.spacing, bytes/bytesPerWork), 0
}

func (s *Store[T]) bytes() (total int) {
	for _, c := range s.copies {
		total += c.bytes
	}
	return total
}

func (s *Store[T]) dropEveryOther() {
	var rest []saved[T]
	for i := 0; i < len(s.copies); i += 2 {
		rest = append(rest, s.copies[i])
	}
	s.copies, s.spacing = rest, 2*s.spacing
}

func (s *Store[T]) latest(timeMs int64) saved[T] {
	i := len(s.copies) - 1
	for i > 0 && s.copies[i].timeMs > timeMs {
		i--
	}
	return s.copies[i]
}

// LatestTimeMs is the time of the state that Restore would give.
func (s *Store[T]) LatestTimeMs(timeMs int64) int64 { return s.latest(timeMs).timeMs }

// Restore returns a fresh copy of the latest state that is not later than timeMs.
func (s *Store[T]) Restore(timeMs int64) *T {
	state, _ := Copy(s.latest(timeMs).state, s.pause)
	return state
}
