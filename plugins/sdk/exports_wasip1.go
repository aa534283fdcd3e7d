package sdk

import (
	"fmt"
	"strconv"
	"strings"

	pdk "github.com/extism/go-pdk"

	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/plugins/abi"
)

var (
	declared Plugin
	opened   = &policy.Plugin{}
	server   abi.Server
)

// Only the host calls these, which a linter cannot see.
var _ = [...]func() int32{manifest, place, pick, share}

// Register makes p the module's plugin. Call it from init. Natively it does nothing.
func Register(p Plugin) {
	given := map[string]string{}
	for _, param := range p.Params {
		given[param.Name], _ = pdk.GetConfig(param.Name)
	}
	declared, opened = p, p.Open(given)
}

// Logf adds a line to the report's log. Natively it prints to standard error.
func Logf(format string, args ...any) { pdk.Log(pdk.LogInfo, fmt.Sprintf(format, args...)) }

// manifest writes its JSON by hand: an encoder would double the module, and the time to compile it.
//
//go:wasmexport manifest
func manifest() int32 {
	if declared.Name == "" {
		pdk.SetErrorString("no plugin is registered; call sdk.Register from init, with a Name")
		return 1
	}
	var hooks, params []string
	for i, has := range []bool{opened.Placement != nil, opened.Pick != nil, opened.Share != nil} {
		if has {
			hooks = append(hooks, quote([]string{abi.Place, abi.Pick, abi.Share}[i]))
		}
	}
	for _, p := range declared.Params {
		params = append(params, `{"name":`+quote(p.Name)+`,"default":`+quote(p.Default)+`,"help":`+quote(p.Help)+`}`)
	}
	pdk.OutputString(`{"name":` + quote(declared.Name) + `,"abi":` + strconv.Itoa(abi.Version) + `,"hooks":[` + strings.Join(hooks, ",") +
		`],"params":[` + strings.Join(params, ",") + `],"intervalMs":` + strconv.FormatInt(declared.IntervalMs, 10) + `}`)
	return 0
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(strings.Map(func(r rune) rune { return max(r, ' ') }, text)) + `"`
}

//go:wasmexport place
func place() int32 { return respond(server.Place(opened.Placement, pdk.Input())) }

//go:wasmexport pick
func pick() int32 { return respond(server.Pick(opened.Pick, pdk.Input())) }

//go:wasmexport share
func share() int32 { return respond(server.Share(opened.Share, pdk.Input())) }

func respond(output []byte, err error) int32 {
	if err != nil {
		pdk.SetError(err)
		return 1
	}
	pdk.Output(output)
	return 0
}
