package host

import (
	"strconv"
	"strings"

	"github.com/fairground-sim/fairground/plugins/internal/sandbox"
)

// WASI's error numbers.
const success, badDescriptor, notSupported = 0, 8, 52

// rootDescriptor is a fake open folder. Without one, a language's library would fail
// before it asked for a file, and the host could not report the attempt.
const rootDescriptor = 3

// system is the state of the fake operating system that a plugin sees.
type system struct {
	// clockNs advances by a microsecond at each reading, and by each sleep.
	clockNs uint64
	random  uint32
}

func (i *instance) memory(address, length uint64) []byte {
	i.charge(length)
	view, ok := i.guest.Memory().Read(uint32(address), uint32(length))
	if !ok || address+length >= 1<<32 {
		i.stop(sandbox.BadAddress)
	}
	return view
}

// wasiCall takes the arguments, cut to 32 bits, and returns an error number.
type wasiCall func(i *instance, args []uint64) uint64

var wasiCalls = map[string]wasiCall{
	"args_get": succeed, "environ_get": succeed, "sched_yield": succeed,
	"args_sizes_get": noStrings, "environ_sizes_get": noStrings,
	"clock_res_get": func(i *instance, a []uint64) uint64 {
		order.PutUint64(i.memory(a[1], 8), 1000)
		return success
	},
	"clock_time_get": func(i *instance, a []uint64) uint64 {
		i.clockNs += 1000
		order.PutUint64(i.memory(a[2], 8), i.clockNs)
		return success
	},
	"proc_exit": func(i *instance, a []uint64) uint64 {
		i.serving = strconv.FormatUint(a[0], 10)
		i.stop(sandbox.Exit)
		return success
	},
	"fd_prestat_get": func(i *instance, a []uint64) uint64 {
		if a[0] != rootDescriptor {
			return badDescriptor
		}
		order.PutUint64(i.memory(a[1], 8), 1<<32) // a folder, whose name has one byte
		return success
	},
	"fd_prestat_dir_name": func(i *instance, a []uint64) uint64 {
		copy(i.memory(a[1], a[2]), "/")
		return success
	},
	"fd_fdstat_get": (*instance).describeDescriptor,
	"fd_write":      (*instance).write,
	"poll_oneoff":   (*instance).poll,
	"random_get":    (*instance).fillRandom,
}

func wasiFunction(name string) hostFunction {
	call := wasiCalls[name]
	switch {
	case strings.HasPrefix(name, "path_") || name == "fd_readdir":
		return refusing(sandbox.File)
	case strings.HasPrefix(name, "sock_"):
		return refusing(sandbox.Network)
	case call == nil:
		return func(_ *instance, stack []uint64) { stack[0] = notSupported }
	}
	return func(i *instance, stack []uint64) {
		for n := range stack {
			stack[n] = uint64(uint32(stack[n]))
		}
		stack[0] = call(i, stack)
	}
}

func succeed(*instance, []uint64) uint64 { return success }

func noStrings(i *instance, a []uint64) uint64 {
	clear(i.memory(a[0], 4))
	clear(i.memory(a[1], 4))
	return success
}

func (i *instance) describeDescriptor(a []uint64) uint64 {
	const terminal, folder = 2, 3
	if a[0] > rootDescriptor {
		return badDescriptor
	}
	status := i.memory(a[1], 24)
	clear(status)
	if status[0] = terminal; a[0] == rootDescriptor {
		status[0] = folder
	}
	return success
}

func (i *instance) write(a []uint64) uint64 {
	if a[0] != 1 && a[0] != 2 {
		return badDescriptor
	}
	var written uint32
	for pieces := i.memory(a[1], 8*a[2]); len(pieces) > 0; pieces = pieces[8:] {
		length := order.Uint32(pieces[4:])
		i.log([]string{1: "stdout", 2: "stderr"}[a[0]], i.memory(uint64(order.Uint32(pieces)), uint64(length)))
		written += length
	}
	order.PutUint32(i.memory(a[3], 4), written)
	return success
}

// poll ends every wait at once.
func (i *instance) poll(a []uint64) uint64 {
	const subscriptionBytes, eventBytes, clock = 48, 32, 0
	for n := range a[2] {
		i.charge(sandbox.HostCallFuel)
		subscription := i.memory(a[0]+n*subscriptionBytes, subscriptionBytes)
		userData, kind := order.Uint64(subscription), subscription[8]
		if kind == clock {
			i.clockNs += order.Uint64(subscription[24:])
		}
		event := i.memory(a[1]+n*eventBytes, eventBytes)
		clear(event)
		order.PutUint64(event, userData)
		event[10] = kind
	}
	order.PutUint32(i.memory(a[3], 4), uint32(a[2]))
	return success
}

// fillRandom draws each byte from mulberry32.
func (i *instance) fillRandom(a []uint64) uint64 {
	i.charge(8 * a[1])
	into := i.memory(a[0], a[1])
	for n := range into {
		i.random += 0x6d2b79f5
		z := (i.random ^ i.random>>15) * (i.random | 1)
		z ^= z + (z^z>>7)*(z|61)
		into[n] = byte(z ^ z>>14)
	}
	return success
}
