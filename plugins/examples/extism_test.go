package examples

import (
	"context"
	"fmt"
	"testing"

	extism "github.com/extism/go-sdk"
	"github.com/google/go-cmp/cmp"
	"github.com/tetratelabs/wazero"

	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/plugins/abi"
	"github.com/fairground-sim/fairground/plugins/internal/fixture"
)

// underExtism opens a module as Fairground does, and then sends its hooks to the official SDK instead.
func underExtism(ctx context.Context, compiled *extism.CompiledPlugin, open policy.Opener) policy.Opener {
	return func(module []byte, params map[string]string, seed int64) (*policy.Plugin, error) {
		p, err := open(module, params, seed)
		if err != nil {
			return nil, err
		}
		instance, err := compiled.Instance(ctx, extism.PluginInstanceConfig{})
		if err != nil {
			return nil, err
		}
		instance.Config = params
		client := abi.NewClient(func(hook string, input []byte) ([]byte, error) {
			status, output, err := instance.CallWithContext(ctx, hook, input)
			if err == nil && status != 0 {
				err = fmt.Errorf("status %d", status)
			}
			return output, err
		})
		if p.Spent = nil; p.Placement != nil {
			p.Placement = client
		}
		if p.Pick != nil {
			p.Pick = client
		}
		if p.Share != nil {
			p.Share = client
		}
		return p, nil
	}
}

func TestTheGoExamplesAnswerTheSameUnderTheOfficialSDK(t *testing.T) {
	for example, params := range map[string]string{
		"binpack": "", "spread": "", "gpu-aware": "", "tetris": "", "drf": "", "decayed-usage": "",
		"strict-priority": "plugins: {share: {params: {order: b}}}",
	} {
		t.Run(example, func(t *testing.T) {
			// The runs are short, and the interpreter starts in a fraction of the compiler's time.
			compiled, err := extism.NewCompiledPlugin(t.Context(), extism.Manifest{Wasm: []extism.Wasm{extism.WasmData{Data: fixture.Example(t, example)}}},
				extism.PluginConfig{EnableWasi: true, RuntimeConfig: wazero.NewRuntimeConfigInterpreter()}, nil)
			if err != nil {
				t.Fatal(err)
			}
			defer compiled.Close(t.Context())
			for scheduler := range schedulers {
				in := input(t, cluster(scheduler, 5, job{"a", 19, "0s"}, job{"b", 30, "1s"})+params, example, "30s")
				want, got := runOn(t, opener(t), in), runOn(t, underExtism(t.Context(), compiled, opener(t)), in)
				// Only Fairground's host counts fuel, and keeps the log.
				got.Plugins[0].Fuel, got.Plugins[0].Lines, got.Plugins[0].Log = want.Plugins[0].Fuel, want.Plugins[0].Lines, want.Plugins[0].Log
				if diff := cmp.Diff(want, got); diff != "" || got.Plugins[0].Calls == 0 {
					t.Errorf("%s, after %d calls (-Fairground +Extism):\n%s", scheduler, got.Plugins[0].Calls, diff)
				}
			}
		})
	}
}
