package abi

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/fairground-sim/fairground/core/policy"
)

// Everything is encoded as little-endian words, because a guest copies one word in each host call.
const wordSize = 8

var (
	errShort = errors.New("it ends too soon")
	errLong  = errors.New("it goes on past its end")
	errRange = errors.New("a number in it is out of range")
)

type writer []byte

func (w *writer) word(v uint64)   { *w = binary.LittleEndian.AppendUint64(*w, v) }
func (w *writer) int(v int)       { w.word(uint64(v)) }
func (w *writer) long(v int64)    { w.word(uint64(v)) }
func (w *writer) float(v float64) { w.word(math.Float64bits(v)) }

func (w *writer) bool(v bool) {
	if v {
		w.word(1)
	} else {
		w.word(0)
	}
}

func (w *writer) text(v string) {
	var padding [wordSize]byte
	w.int(len(v))
	*w = append(append(*w, v...), padding[:-len(v)&(wordSize-1)]...)
}

func (w *writer) texts(list []string) {
	w.int(len(list))
	for _, v := range list {
		w.text(v)
	}
}

func (w *writer) amounts(v policy.Resources) {
	for _, amount := range v {
		w.float(amount)
	}
}

// reader yields zeros after its first error, so a decoder checks only once, at the end.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.rest = nil; r.err == nil {
		r.err = err
	}
}

func (r *reader) end() error {
	if len(r.rest) > 0 {
		r.fail(errLong)
	}
	return r.err
}

func (r *reader) word() uint64 {
	if len(r.rest) < wordSize {
		r.fail(errShort)
		return 0
	}
	v := binary.LittleEndian.Uint64(r.rest)
	r.rest = r.rest[wordSize:]
	return v
}

func (r *reader) long() int64    { return int64(r.word()) }
func (r *reader) float() float64 { return math.Float64frombits(r.word()) }
func (r *reader) bool() bool     { return r.word() != 0 }

// within reads a number from least up to, but not including, limit.
func (r *reader) within(least, limit int) int {
	v := r.long()
	if v < int64(least) || v >= int64(limit) {
		r.fail(errRange)
		return least
	}
	return int(v)
}

func (r *reader) int() int { return int(r.long()) }

// count reads the length of a list whose items take at least that many words each.
func (r *reader) count(words int) int {
	n := r.word()
	if n > uint64(len(r.rest)/(words*wordSize)) {
		r.fail(errShort)
		return 0
	}
	return int(n)
}

// text returns known, and allocates nothing, if that is what it reads.
func (r *reader) text(known string) string {
	n := r.word()
	if n > uint64(len(r.rest)&^(wordSize-1)) {
		r.fail(errShort)
		return ""
	}
	v := r.rest[:n]
	if r.rest = r.rest[(n+wordSize-1)&^(wordSize-1):]; string(v) == known {
		return known
	}
	return string(v)
}

func (r *reader) texts() (list []string) {
	for range r.count(1) {
		list = append(list, r.text(""))
	}
	return list
}

// amounts reads n of them into the array of reused, which may be nil.
func (r *reader) amounts(n int, reused policy.Resources) policy.Resources {
	if n > len(r.rest)/wordSize {
		r.fail(errShort)
		return nil
	}
	if len(reused) != n {
		reused = make(policy.Resources, n)
	}
	for i := range reused {
		reused[i] = r.float()
	}
	return reused
}
