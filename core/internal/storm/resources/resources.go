// Package resources holds amounts of CPU, memory and generic resources as Storm
// counts them. They are floats, so the order of a sum can change its last bits.
package resources

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/record"
)

// MaxGenerics is the most generic resources that one run can name.
const MaxGenerics = 8

// Storm's names for the resources that are not generic.
const (
	CPUKey     = "cpu.pcore.percent"
	OnHeapKey  = "onheap.memory.mb"
	OffHeapKey = "offheap.memory.mb"
	MemoryKey  = "memory.mb"
)

// Size is the part of a Request that counts against a worker's limits.
type Size struct{ CPU, OnHeap, OffHeap float64 }

// Add adds other to s.
func (s *Size) Add(other *Size) {
	s.CPU += other.CPU
	s.OnHeap += other.OnHeap
	s.OffHeap += other.OffHeap
}

// Memory is the sum of on-heap and off-heap memory.
func (s *Size) Memory() float64 { return s.OnHeap + s.OffHeap }

// Request is what executors ask for (NormalizedResourceRequest).
type Request struct {
	Size
	// Generic is in the order of the run's Names.
	Generic [MaxGenerics]float64
}

// Add adds other to r.
func (r *Request) Add(other *Request) {
	r.Size.Add(&other.Size)
	for i := range r.Generic {
		r.Generic[i] += other.Generic[i]
	}
}

// Vector returns what the request takes from a node.
func (r *Request) Vector() Vector {
	v := Vector{Memory: r.Memory(), CPU: r.CPU}
	copy(v[FirstGeneric:], r.Generic[:])
	return v
}

// Vector is what nodes offer (NormalizedResourceOffer). A node has one amount of
// memory, which serves both on-heap and off-heap requests.
type Vector [FirstGeneric + MaxGenerics]float64

// The kinds of resource, which index a Vector. Storm adds up a node's score in this order.
const (
	Memory = iota
	CPU
	FirstGeneric
)

// Add adds other to v.
func (v *Vector) Add(other *Vector) {
	for i := range v {
		v[i] += other[i]
	}
}

// Remove subtracts other from v, and stops at zero (NormalizedResourceOffer.remove).
func (v *Vector) Remove(other *Vector) {
	for i := range v {
		v[i] -= other[i]
		if v[i] < 0 {
			v[i] = 0
		}
	}
}

// AddsExactly reports whether sums of such amounts are the same in any order.
func AddsExactly(amount float64) bool {
	scaled := float64(amount * 1024)
	return scaled == math.Trunc(scaled)
}

// Round removes the rounding errors of a sum, for a report or a message.
func Round(amount float64) float64 {
	if AddsExactly(amount) {
		return amount
	}
	return record.Rounded(amount, 1e6)
}
