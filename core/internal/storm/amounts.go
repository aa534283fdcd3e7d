package storm

import "math"

// maxGenerics is the most generic resources that one run can name.
const maxGenerics = 8

// Storm's own names for the amounts that are not generic.
const (
	cpuKey     = "cpu.pcore.percent"
	onHeapKey  = "onheap.memory.mb"
	offHeapKey = "offheap.memory.mb"
	memoryKey  = "memory.mb"
)

// generics is an amount of each generic resource, in the order of Plan.generics.
type generics [maxGenerics]float64

// size is the part of a load that a worker's limits look at.
type size struct{ cpu, onHeap, offHeap float64 }

func (s *size) grow(by *size) {
	s.cpu += by.cpu
	s.onHeap += by.onHeap
	s.offHeap += by.offHeap
}

func (s *size) memory() float64 { return s.onHeap + s.offHeap }

// load is what executors ask for.
type load struct {
	size
	generic generics
}

func (l *load) add(other *load) {
	l.grow(&other.size)
	for i := range l.generic {
		l.generic[i] += other.generic[i]
	}
}

// room is what nodes offer: one pool serves on-heap and off-heap memory. Storm's
// scores add the amounts up in this order.
type room [firstGeneric + maxGenerics]float64

const (
	memory = iota
	cpu
	firstGeneric
)

func (l *load) room() room {
	r := room{memory: l.memory(), cpu: l.cpu}
	copy(r[firstGeneric:], l.generic[:])
	return r
}

func (r *room) add(other *room) {
	for i := range r {
		r[i] += other[i]
	}
}

// take subtracts, and stops at zero.
func (r *room) take(other *room) {
	for i := range r {
		if r[i] -= other[i]; r[i] < 0 {
			r[i] = 0
		}
	}
}

// addsExactly reports whether sums of such amounts are the same in any order.
func addsExactly(amount float64) bool {
	scaled := float64(amount * 1024)
	return scaled == math.Trunc(scaled)
}
