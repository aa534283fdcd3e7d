package core

// Host is what an Engine may ask of the program around it. The zero Host is valid.
type Host struct {
	// Pause is called every few milliseconds of a request that cannot be cut
	// into steps, such as reading a large file. Under wazero it is what lets the
	// host collect garbage, or cancel.
	Pause func()
	// Policy carries one call to a policy outside the core, and its answer back.
	Policy func(call []byte) ([]byte, error)
}
