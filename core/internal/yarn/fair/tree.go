package fair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
)

func (s *Scheduler) find(name string) *queue { return s.queues[config.Rooted(name)] }

func (s *Scheduler) newQueue(parent *queue, path string, isLeaf bool) *queue {
	q := &queue{path: path, parent: parent, isLeaf: isLeaf, dynamic: true, policy: s.file.Queue(path).Policy}
	s.queues[path] = q
	s.configure(q)
	s.capAsChild(q)
	if isLeaf {
		q.atMinShare = &clock{s.sim.Now()}
		s.leaves = append(s.leaves, q)
	}
	if parent != nil {
		parent.children = append(parent.children, q)
		s.rerank(q)
	}
	return q
}

// maxDepth bounds the queues that one name can create.
const maxDepth = 200

// ensure returns the queue of that path, of whichever kind, and makes it and its
// ancestors if need be. Ancestors stay even if the queue then cannot be made.
func (s *Scheduler) ensure(path string, isLeaf bool) (*queue, error) {
	if q := s.queues[path]; q != nil {
		return q, nil
	}
	names := strings.Split(path, ".")
	if slices.ContainsFunc(names, func(name string) bool { return name == "" || !config.IsWellFormed(name) }) {
		return nil, fmt.Errorf("a part of %q is empty, or starts or ends with a space", path)
	} else if len(names) > maxDepth {
		return nil, fmt.Errorf("it would be more than %d queues deep", maxDepth)
	}
	parent, err := s.ensure(config.ParentOf(path), false)
	switch policy := s.file.Queue(path).Policy; {
	case err != nil:
		return nil, err
	case parent.isLeaf:
		return nil, fmt.Errorf("%s is a leaf", parent.path)
	case !parent.policy.Allows(policy):
		return nil, fmt.Errorf("the policy of %s is %v, which cannot stand under the %v of %s", path, policy, parent.policy, parent.path)
	case !isLeaf && policy == config.FIFO:
		return nil, fmt.Errorf("the policy of %s is fifo, which is for leaves only", path)
	}
	return s.newQueue(parent, path, isLeaf), nil
}

// removeQueue takes out an empty queue with its descendants. The steady shares of
// the others stay as they were, as in YARN.
func (s *Scheduler) removeQueue(q *queue) {
	if q.books != nil {
		s.sim.CloseQueue(q.books)
	}
	q.walk(func(gone *queue) {
		delete(s.queues, gone.path)
		s.leaves = remove(s.leaves, gone)
	})
	q.parent.children = remove(q.parent.children, q)
	if q.rank.hasNaN {
		q.parent.tangled--
	}
	q.parent.markForDivision()
}

// blockedQueue is a declared queue whose place is taken by one of the other kind.
type blockedQueue struct {
	name   string
	isLeaf bool
}

// obstacle returns the queue that must go before one of that path and kind can be made.
func (s *Scheduler) obstacle(path string, isLeaf bool) *queue {
	// YARN makes no room under root.default, which once could not be removed.
	if path == config.Root || strings.HasPrefix(path, "root.default.") {
		return nil
	}
	if q := s.queues[path]; q != nil && q.isLeaf != isLeaf {
		return q
	}
	for path = config.ParentOf(path); path != ""; path = config.ParentOf(path) {
		if q := s.queues[path]; q != nil && q.isLeaf {
			return q
		}
	}
	return nil
}

// sweep removes the empty dynamic queues, and makes the declared ones that were blocked.
func (s *Scheduler) sweep() {
	s.prune(s.root)
	s.blocked = slices.DeleteFunc(s.blocked, func(b blockedQueue) (settled bool) {
		path := config.Rooted(b.name)
		obstacle := s.obstacle(path, b.isLeaf)
		if obstacle == nil || !obstacle.isEmpty() {
			return obstacle == nil
		}
		s.removeQueue(obstacle)
		if q, _ := s.ensure(path, b.isLeaf); q != nil && s.file.Queue(b.name).Declared {
			q.dynamic = false
		}
		s.root.walk(s.publish)
		return true
	})
}

func (s *Scheduler) prune(q *queue) {
	for _, child := range slices.Backward(q.children) {
		s.prune(child)
	}
	if q.dynamic && len(q.children) == 0 && q.isEmpty() {
		s.removeQueue(q)
	}
}
