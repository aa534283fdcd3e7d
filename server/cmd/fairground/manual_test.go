package main

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var updateManual = flag.Bool("update-manual", false, "write what the commands print into the manual's pages")

// fencedBlock matches a block of code, with the file name or the comment that may come before it.
var fencedBlock = regexp.MustCompile("(?s)" +
	"(?:`(?P<file>[\\w./-]+)`:\n\n|<!-- paragraphs (?P<paragraphs>[-\\d ]+) -->\n)?" +
	"```(?P<language>\\w*)\n(?P<text>.*?)```")

// TestManual follows the README, the tutorial and each how-to page in an empty folder.
// docs/dev/manual.md says how a page marks its files, commands and output.
func TestManual(t *testing.T) {
	shareCompiledCode(t)
	pages, err := filepath.Glob(inCheckout(t, "docs/how-to") + "/*.md")
	must(t, err)
	pages = append(pages, inCheckout(t, "README.md"), inCheckout(t, "docs/tutorial.md"))
	for _, page := range pages {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			shown := string(contentOf(t, page))
			actual := follow(t, shown)
			if *updateManual {
				must(t, os.WriteFile(page, []byte(actual), 0o600))
				return
			}
			diff := cmp.Diff(strings.Split(shown, "\n"), strings.Split(actual, "\n"))
			if diff != "" {
				t.Errorf("the output has changed; rewrite it with -update-manual (-shown +printed):\n%s", diff)
			}
		})
	}
}

// follow does what the page says, and returns the page with the real output in its text blocks.
func follow(t *testing.T, page string) string {
	t.Helper()
	terminal := openTerminal(t)
	printed, commands := "", 0
	page = fencedBlock.ReplaceAllStringFunc(page, func(block string) string {
		match := fencedBlock.FindStringSubmatch(block)
		part := func(name string) string { return match[fencedBlock.SubexpIndex(name)] }
		switch part("language") {
		case "sh":
			printed = ""
			for line := range strings.Lines(strings.ReplaceAll(part("text"), "\\\n", "")) {
				printed += terminal.enter(strings.TrimSpace(line))
				commands++
			}
		case "text":
			opening := strings.TrimSuffix(block, part("text")+"```")
			return opening + excerpt(t, printed, part("paragraphs")) + "```"
		default:
			if part("file") == "" {
				t.Fatalf("this block is no command, output or named file:\n%s", block)
			}
			terminal.save(part("file"), part("text"))
		}
		return block
	})
	if commands == 0 {
		t.Error("the page has no command")
	}
	return page
}

// excerpt picks paragraphs by number, where -1 is the last. With no numbers it gives them all.
func excerpt(t *testing.T, printed, numbers string) string {
	t.Helper()
	printed = strings.Trim(printed, "\n")
	if printed == "" {
		t.Fatal("the page shows output, but the commands before it print nothing")
	}
	if numbers == "" {
		return printed + "\n"
	}
	paragraphs := strings.Split(printed, "\n\n")
	var picked []string
	for field := range strings.FieldsSeq(numbers) {
		number, err := strconv.Atoi(field)
		must(t, err)
		if number < 0 {
			number += len(paragraphs) + 1
		}
		if number < 1 || number > len(paragraphs) {
			t.Fatalf("there is no paragraph %s in:\n%s", field, printed)
		}
		picked = append(picked, paragraphs[number-1])
	}
	return strings.Join(picked, "\n\n") + "\n"
}
