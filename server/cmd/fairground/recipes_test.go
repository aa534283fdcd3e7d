package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// block is a fenced one, with the name of a file if the sentence before it ends with one.
var block = regexp.MustCompile("(?s)(?:`([\\w./-]+)`:\n\n)?```(\\w+)\n(.*?)```")

// TestRecipes follows each recipe in an empty folder. It saves the named blocks, runs each
// line of the sh blocks, and looks for each line of a text block in what the last one printed.
func TestRecipes(t *testing.T) {
	page, err := os.ReadFile("../../../docs/how-to/recipes.md")
	must(t, err)
	for _, recipe := range strings.Split(string(page), "\n## ")[1:] {
		title, _, _ := strings.Cut(recipe, "\n")
		t.Run(title, func(t *testing.T) {
			dir, printed := t.TempDir(), ""
			for _, parts := range block.FindAllStringSubmatch(recipe, -1) {
				switch name, language, text := parts[1], parts[2], parts[3]; language {
				case "sh":
					printed = runLines(t, dir, text)
				case "text":
					wantLines(t, printed, text)
				default:
					must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
				}
			}
			if printed == "" {
				t.Error("the recipe ran nothing")
			}
		})
	}
}

func runLines(t *testing.T, dir, script string) (printed string) {
	t.Helper()
	for line := range strings.Lines(script) {
		command := exec.CommandContext(t.Context(), "sh", "-c", line)
		command.Dir = dir
		out, err := command.CombinedOutput()
		if refused := strings.HasSuffix(line, "# exits 1\n"); refused && exitCode(err) != 1 || !refused && err != nil {
			t.Fatalf("%s%v\n%s", line, err, out)
		}
		printed += string(out)
	}
	return printed
}

// wantLines ignores the widths of columns.
func wantLines(t *testing.T, printed, excerpt string) {
	t.Helper()
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for line := range strings.Lines(excerpt) {
		if !strings.Contains(squeeze(printed), squeeze(line)) {
			t.Fatalf("the page shows\n%sbut the commands print\n%s", line, printed)
		}
	}
}
