package meter

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"pgregory.net/rapid"

	"github.com/fairground-sim/fairground/plugins/internal/fixture"
)

// module exports f, which takes and returns an i32, and has that many more locals and one global.
func module(locals int, code ...byte) []byte {
	var body, bodies writer
	body.op(1, locals)
	body.bytes(i32)
	body.bytes(code...)
	body.bytes(opEnd)
	bodies.u32(1)
	bodies.sized(body)
	w := writer(slices.Clone(preamble))
	for _, section := range [][]byte{
		{typeSection, 1, 0x60, 1, i32, 1, i32}, {functionSection, 1, 0}, {memorySection, 1, 0, 1},
		{globalSection, 1, i32, 1, opI32Const, 0, opEnd}, {exportSection, 1, 1, 'f', functionKind, 0}, append([]byte{codeSection}, bodies...),
	} {
		w.bytes(section[0])
		w.sized(section[1:])
	}
	return w
}

func interpreter(t testing.TB) wazero.Runtime {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	t.Cleanup(func() { _ = runtime.Close(context.Background()) })
	_, err := runtime.NewHostModuleBuilder("fairground").
		NewFunctionBuilder().WithFunc(func() { panic("no fuel") }).Export("refuel").
		NewFunctionBuilder().WithFunc(func(cause int32) { panic(fmt.Sprint("stop ", cause)) }).Export("stop").
		Instantiate(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return runtime
}

const granted = 100_000

// callF returns f's result, and the fuel that a metered module spent.
func callF(ctx context.Context, runtime wazero.Runtime, code []byte, argument uint64) (result uint32, spent int, err error) {
	guest, err := runtime.InstantiateWithConfig(ctx, code, wazero.NewModuleConfig().WithName(""))
	if err != nil {
		return 0, 0, err
	}
	defer guest.Close(ctx)
	fuel, isMetered := guest.ExportedGlobal("fairground:fuel").(api.MutableGlobal)
	if isMetered {
		fuel.Set(granted)
	}
	results, err := guest.ExportedFunction("f").Call(ctx, argument)
	if err != nil {
		return 0, 0, err
	} else if isMetered {
		spent = granted - int(api.DecodeI32(fuel.Get()))
	}
	return api.DecodeU32(results[0]), spent, nil
}

// statements draws code that leaves the stack as it was. Each statement adds one to global 0.
func statements(t *rapid.T, labels int) (code []byte) {
	for range rapid.IntRange(0, 4).Draw(t, "statements") {
		code = append(code, opGlobalGet, 0, opI32Const, 1, opI32Add, opGlobalSet, 0)
		condition := []byte{opGlobalGet, 0, opLocalGet, 0, opI32Add, opI32Const, byte(rapid.IntRange(1, 7).Draw(t, "mask")), opI32And}
		label := func() byte { return byte(rapid.IntRange(0, labels-1).Draw(t, "label")) }
		switch kind := rapid.IntRange(0, 6).Draw(t, "kind"); {
		case kind < 2 && labels < 6:
			code = slices.Concat(code, []byte{opBlock + byte(kind), noResult}, statements(t, labels+1), []byte{opEnd})
		case kind == 2 && labels < 6:
			code = slices.Concat(code, condition, []byte{opIf, noResult}, statements(t, labels+1), []byte{opElse}, statements(t, labels+1), []byte{opEnd})
		case kind == 3:
			code = slices.Concat(code, condition, []byte{opBrIf, label()})
		case kind == 4:
			code = slices.Concat(code, condition, []byte{opBrTable, 2, label(), label(), label()})
		case kind == 5:
			code = slices.Concat(code, condition, []byte{opIf, noResult, opGlobalGet, 0, opReturn, opEnd})
		}
	}
	return code
}

func TestMeteredCodeGivesTheSameResultAndPaysForEveryInstruction(t *testing.T) {
	runtime, ended := interpreter(t), 0
	for seed := range 400 {
		code := rapid.Custom(func(t *rapid.T) []byte { return statements(t, 1) }).Example(seed)
		original := module(0, slices.Concat([]byte{opBlock, noResult}, code, []byte{opEnd, opGlobalGet, 0})...)
		metered, err := Rewrite(original, 1, nil)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		got, spent, err := callF(t.Context(), runtime, metered.Code, uint64(seed))
		if err != nil && strings.HasPrefix(err.Error(), "no fuel") {
			continue
		}
		want, _, _ := callF(t.Context(), runtime, original, uint64(seed))
		// The result counts the statements that ran, which begin with four instructions each.
		if ended++; err != nil || got != want || spent < 4*int(got) {
			t.Fatalf("seed %d: got %d for %d fuel, want %d: %v", seed, got, spent, want, err)
		}
	}
	if ended < 200 || ended == 400 {
		t.Errorf("%d of 400 ended by themselves; there should be both kinds", ended)
	}
}

func TestLargeFramesOverflowSooner(t *testing.T) {
	countDown := []byte{opLocalGet, 0, opIf, i32, opLocalGet, 0, opI32Const, 1, opI32Sub, opCall, 0, opElse, opI32Const, 0, opEnd}
	runtime := interpreter(t)
	for locals, overflows := range map[int]bool{0: false, maxLocals: true} {
		metered, err := Rewrite(module(locals, countDown...), 1, nil)
		if err != nil {
			t.Fatal(err)
		}
		if _, _, err := callF(t.Context(), runtime, metered.Code, 5); overflows != (err != nil) || overflows && !strings.HasPrefix(err.Error(), "stop 1") {
			t.Errorf("six frames of %d locals: %v", locals, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, code := range map[string][]byte{
		"it names global 1, which it does not have":   module(0, opLocalGet, 0, opGlobalSet, 1), // the fuel
		"it names function 1, which it does not have": module(0, opCall, 1),
		"it names label 1, which it does not have":    module(0, opBr, 1),
		"it names type 1, which it does not have":     module(0, opBlock, 1, opEnd),
		"it names memory 1, which it does not have":   module(0, opMemorySize, 1),
		"it uses the instruction 0x06":                module(0, 0x06, noResult, opEnd), // try
		"it uses the instruction 0x12":                module(0, 0x12, 0),               // a tail call
		"it uses the instruction 0xfe":                module(0, 0xfe, 1, 2, 0),         // an atomic wait
		"it holds a malformed number":                 module(0, opLocalGet, 0x80, 0x80, 0x80, 0x80, 0x80, 0),
		"it has 10001 locals in one function":         module(maxLocals + 1),
		"it nests blocks more than 20000 deep":        module(0, slices.Repeat([]byte{opBlock, noResult}, maxNesting)...),
		"too many variables and branches":             module(maxLocals, slices.Repeat([]byte{opBlock, noResult, opEnd}, 10_001)...),
		"it is a component":                           []byte("\x00asm\x0d\x00\x01\x00"),
	} {
		if _, err := Rewrite(code, 1, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzRewrite holds that the meter never panics, keeps a valid module valid, and lets no f run for ever.
func FuzzRewrite(f *testing.F) {
	runtime := interpreter(f)
	for _, c := range fixture.Cases(f) {
		f.Add(c.Module)
	}
	f.Add(module(1, opLoop, noResult, opLocalGet, 0, opCall, 0, opBrIf, 0, opEnd, opI32Const, 0))
	f.Fuzz(func(t *testing.T, original []byte) {
		metered, err := Rewrite(original, 1, nil)
		if err != nil {
			return
		}
		validate := func(code []byte) error {
			compiled, err := runtime.CompileModule(t.Context(), code)
			if err == nil {
				_ = compiled.Close(t.Context())
			}
			return err
		}
		if err := validate(metered.Code); err != nil && validate(withoutCustomSections(original)) == nil {
			t.Fatalf("metering made it invalid: %v", err)
		} else if err == nil && slices.Contains(metered.Exports, Function{Name: "f", Type: "i:i"}) {
			_, _, _ = callF(t.Context(), runtime, metered.Code, 1)
		}
	})
}

// withoutCustomSections removes the parts that the meter has not bounded, so that wazero does not read them.
func withoutCustomSections(module []byte) []byte {
	w, sections := writer(slices.Clone(preamble)), split(&reader{module[len(preamble):]})
	for _, id := range sectionOrder {
		if sections[id] != nil {
			w.bytes(id)
			w.sized(sections[id])
		}
	}
	return w
}
