package heartbeat

// bitset has a bit for each place in the order of heartbeats.
type bitset []uint64

func (b bitset) set(i int, on bool) {
	if on {
		b[i>>6] |= 1 << (i & 63)
	} else {
		b[i>>6] &^= 1 << (i & 63)
	}
}
