package preemption

// starvedApps is a binary heap, with the least starved app first (FSStarvedApps).
//
// YARN's comparison is only a partial order, so which app comes first depends on which comparisons
// the heap makes. These are the ones that Java's PriorityBlockingQueue makes; container/heap makes others.
type starvedApps []*App

func isNoMoreStarved(a, b *App) bool { return new(a.starvation()).FitsIn(new(b.starvation())) }

// AddStarved queues an app for the next MarkVictims, unless it is queued already.
func (p *Preemptor) AddStarved(a *App) {
	if !a.isQueued {
		a.isQueued = true
		p.starved.push(a)
	}
}

func (s *starvedApps) push(a *App) {
	*s = append(*s, a)
	apps := *s
	for i := len(apps) - 1; i > 0; {
		parent := (i - 1) / 2
		if !isNoMoreStarved(a, apps[parent]) {
			break
		}
		apps[i], apps[parent] = apps[parent], a
		i = parent
	}
}

func (s *starvedApps) pop() *App {
	apps, last := *s, len(*s)-1
	first := apps[0]
	first.isQueued = false
	apps[0] = apps[last]
	*s = apps[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && !isNoMoreStarved(apps[child], apps[child+1]) {
			child++
		}
		if isNoMoreStarved(apps[i], apps[child]) {
			break
		}
		apps[i], apps[child] = apps[child], apps[i]
	}
	return first
}
