package host

import (
	"context"
	"errors"
	"fmt"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/fairground-sim/fairground/plugins/internal/sandbox"
)

// instance is one started module. web/src/plugins has the same, to the last unit of fuel.
type instance struct {
	// ctx lets the imported functions find the instance.
	ctx     context.Context
	guest   api.Module
	exports map[string]api.Function
	// slice is the guest's fuel, and reserve the rest of the call's.
	slice   api.MutableGlobal
	reserve int64

	kernel
	system

	// serving is the import in progress.
	serving string
	logged  int
	result  sandbox.Result
}

type instanceKey struct{}

func newInstance(ctx context.Context, guest api.Module, launch sandbox.Launch) *instance {
	i := &instance{
		guest: guest, exports: map[string]api.Function{}, slice: guest.ExportedGlobal("fairground:fuel").(api.MutableGlobal),
		kernel: kernel{config: launch.Config, vars: map[string][]byte{}, blocks: map[uint64]uint64{}},
		system: system{random: launch.Seed},
	}
	i.ctx = context.WithValue(ctx, instanceKey{}, i)
	return i
}

func (i *instance) call(export string, input []byte, fuel int64) (*sandbox.Result, error) {
	if i.exports[export] == nil {
		i.exports[export] = i.guest.ExportedFunction(export)
	}
	if i.exports[export] == nil {
		return nil, fmt.Errorf("it does not export %s", export)
	}
	i.result, i.logged, i.reserve = sandbox.Result{Output: i.result.Output[:0]}, 0, fuel
	i.reset(input)
	i.grant()

	var stack [1]uint64
	err := i.exports[export].CallWithStack(i.ctx, stack[:])
	if i.ctx.Err() != nil {
		return nil, i.ctx.Err()
	}
	if err == nil {
		i.result.Status = api.DecodeI32(stack[0])
	} else if i.result.Stop == "" {
		i.result.Stop, i.result.Detail = sandbox.Trap, err.Error()
	}
	i.result.Fuel = fuel - i.fuelLeft()
	return &i.result, nil
}

func (i *instance) fuelLeft() int64 { return i.reserve + int64(api.DecodeI32(i.slice.Get())) }

func (i *instance) grant() {
	slice := min(i.reserve, sandbox.SliceFuel)
	i.reserve -= slice
	i.slice.Set(api.EncodeI32(int32(slice)))
}

// refuel is also where Go's collector can stop this goroutine, as it cannot in guest code.
func (i *instance) refuel([]uint64) {
	if i.ctx.Err() != nil || i.fuelLeft() < 0 {
		i.stop(sandbox.OutOfFuel)
	}
	i.reserve = i.fuelLeft()
	i.grant()
}

func (i *instance) charge(fuel uint64) {
	if i.reserve -= int64(fuel); i.reserve < 0 && i.fuelLeft() < 0 {
		i.stop(sandbox.OutOfFuel)
	}
}

var errStopped = errors.New("the plugin was stopped")

// stop ends the guest's call: wazero turns the panic into an error.
func (i *instance) stop(why sandbox.Stop) {
	i.result.Stop, i.result.Detail = why, i.serving
	panic(errStopped)
}

func (i *instance) log(level string, text []byte) {
	if i.logged += max(len(text), sandbox.LeastBytes); i.logged > sandbox.MaxLogBytes {
		i.stop(sandbox.LogLimit)
	}
	i.charge(uint64(len(text)))
	i.result.Log = append(i.result.Log, sandbox.Entry{Level: level, Text: append([]byte{}, text...)})
}

// hostFunction finds its arguments on the stack, and leaves its result there.
type hostFunction func(i *instance, stack []uint64)

func provideImports(ctx context.Context, runtime wazero.Runtime) error {
	meter := runtime.NewHostModuleBuilder("fairground")
	provide(meter, "refuel", ":", 0, (*instance).refuel)
	provide(meter, "stop", "i:", 0, func(i *instance, stack []uint64) {
		i.stop([]sandbox.Stop{1: sandbox.Stack, 2: sandbox.Memory, 3: sandbox.Table}[uint32(stack[0])])
	})
	_, err := meter.Instantiate(ctx)
	for module, function := range map[string]func(string) hostFunction{sandbox.Extism: extismFunction, sandbox.WASI: wasiFunction} {
		builder := runtime.NewHostModuleBuilder(module)
		for name, signature := range sandbox.Imports[module] {
			provide(builder, name, signature, sandbox.HostCallFuel, function(name))
		}
		_, failed := builder.Instantiate(ctx)
		err = errors.Join(err, failed)
	}
	return err
}

func provide(module wazero.HostModuleBuilder, name, signature string, price uint64, function hostFunction) {
	var params, results []api.ValueType
	list := &params
	for _, letter := range signature {
		switch letter {
		case ':':
			list = &results
		case 'i':
			*list = append(*list, api.ValueTypeI32)
		default:
			*list = append(*list, api.ValueTypeI64)
		}
	}
	module.NewFunctionBuilder().WithGoFunction(api.GoFunc(func(ctx context.Context, stack []uint64) {
		i := ctx.Value(instanceKey{}).(*instance)
		i.serving = name
		i.charge(price)
		function(i, stack)
	}), params, results).Export(name)
}
