package core

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/examples"
	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	exampleScenario = "scenario.yaml"
	// firstExample is the one that a newcomer should see first.
	firstExample = "busy-morning"
)

// bundledExamples lists the first example and then the others by name, each with its scenario first.
func bundledExamples() (all []Example, _ *Error) {
	names, err := fs.Glob(examples.FS(), "*/*")
	if err != nil {
		return nil, failure(Internal, "%v", err)
	}
	for _, name := range names {
		data, err := fs.ReadFile(examples.FS(), name)
		if err != nil {
			return nil, failure(Internal, "%v", err)
		}
		folder := path.Dir(name)
		if len(all) == 0 || all[len(all)-1].Name != folder {
			all = append(all, Example{Name: folder})
		}
		example, file := &all[len(all)-1], scenario.File{Name: path.Base(name), Data: data}
		if file.Name == exampleScenario {
			example.Story, example.Files = openingComment(string(data)), slices.Insert(example.Files, 0, file)
		} else {
			example.Files = append(example.Files, file)
		}
	}
	i := slices.IndexFunc(all, func(e Example) bool { return e.Name == firstExample })
	return slices.Concat(all[i:i+1], all[:i], all[i+1:]), nil
}

func openingComment(text string) string {
	var words []string
	for line := range strings.Lines(text) {
		comment, ok := strings.CutPrefix(line, "#")
		if !ok {
			break
		}
		words = append(words, strings.Fields(comment)...)
	}
	return strings.Join(words, " ")
}
