// Package plugins starts a plugin's project. The folders below it have the SDKs,
// the wire format, the meter and the host; docs/reference/plugins.md is the manual.
package plugins

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/fairground-sim/fairground/core/policy"
	"github.com/fairground-sim/fairground/core/scenario"
)

// A template that Go's tools or Git would act on here has .txt after its name.
//
//go:embed templates/*/*.* templates/*/Makefile templates/go/fairground templates/rust/src
//go:embed abi/*.go sdk/*.go sdk/assemblyscript/fairground.ts sdk/rust/Cargo.toml sdk/rust/src
var sources embed.FS

// part is a folder, and where it goes in a project.
type part struct {
	files    fs.FS
	from, to string
}

// sdks has what each language's project needs besides its templates.
var sdks = map[string][]part{
	"go":             {{policy.Source, ".", "fairground/core/policy"}, {sources, "abi", "fairground/plugins/abi"}, {sources, "sdk", "fairground/plugins/sdk"}},
	"rust":           {{sources, "sdk/rust", "fairground"}},
	"assemblyscript": {{sources, "sdk/assemblyscript", "."}},
}

// Project returns the files of a new plugin in go, rust or assemblyscript. They
// include the SDK. The name may have letters, digits, dots, hyphens and underscores.
func Project(language, name string) (project []scenario.File, err error) {
	if sdks[language] == nil {
		return nil, fmt.Errorf("there is no SDK for %q; use go, rust or assemblyscript", language)
	}
	templates := []part{{sources, "templates/" + language, "."}, {sources, "templates/common", "."}}
	for i, p := range append(templates, sdks[language]...) {
		isSDK := i >= len(templates)
		err = fs.WalkDir(p.files, p.from, func(at string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || at == p.from:
				return err
			case entry.IsDir() && p.from == "sdk":
				return fs.SkipDir // another language's
			case entry.IsDir() || isSDK && strings.HasSuffix(at, "_test.go"):
				return nil
			}
			data, err := fs.ReadFile(p.files, at)
			to := path.Join(p.to, strings.TrimSuffix(strings.TrimPrefix(at, p.from+"/"), ".txt"))
			project = append(project, scenario.File{Name: to, Data: bytes.ReplaceAll(data, []byte("my-plugin"), []byte(name))})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return project, nil
}
