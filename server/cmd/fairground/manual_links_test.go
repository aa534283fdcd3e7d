package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock    = regexp.MustCompile("(?s)```.*?```")
	markdownLink = regexp.MustCompile(`\]\(([^)#\s]*)(?:#([^)\s]+))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\d _-]`)
	citedPage    = regexp.MustCompile(`\bdocs/[\w/-]+\.md\b`)
)

func TestManualLinksLeadSomewhere(t *testing.T) {
	checkout := os.DirFS(inCheckout(t, "."))
	texts := sourceTexts(t, checkout)
	linked := map[string]bool{}
	for name, text := range texts {
		if path.Ext(name) != ".md" {
			continue
		}
		for _, link := range markdownLink.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
			target, anchor := name, link[2]
			if strings.Contains(link[1], "://") {
				continue
			} else if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
			}
			_, err := fs.Stat(checkout, target)
			if err != nil {
				t.Errorf("%s links to %s, which does not exist", name, target)
			} else if anchor != "" && !slices.Contains(anchors(texts[target]), anchor) {
				t.Errorf("%s links to %s#%s, and there is no such heading", name, target, anchor)
			}
			linked[target] = linked[target] || name == "docs/README.md"
		}
	}
	for name := range texts {
		if strings.HasPrefix(name, "docs/") && name != "docs/README.md" && !linked[name] {
			t.Errorf("docs/README.md does not list %s", name)
		}
	}
}

func TestManualPagesThatTheSourceCitesExist(t *testing.T) {
	texts := sourceTexts(t, os.DirFS(inCheckout(t, ".")))
	citations := 0
	for name, text := range texts {
		for _, page := range citedPage.FindAllString(text, -1) {
			citations++
			if texts[page] == "" {
				t.Errorf("%s cites %s, which does not exist", name, page)
			}
		}
	}
	if citations == 0 {
		t.Error("no citation was found")
	}
}

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		plain := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(plain, " ", "-"))
	}
	return names
}

// sourceTexts reads the pages and the source files, by path. It leaves out what is built or fetched.
func sourceTexts(t *testing.T, checkout fs.FS) map[string]string {
	t.Helper()
	skipped := []string{".git", "node_modules", "out", "site", "target", "test-results"}
	extensions := []string{"", ".md", ".go", ".java", ".rs", ".ts", ".tsx", ".sh", ".mk", ".yaml", ".yml"}
	texts := map[string]string{}
	must(t, fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(skipped, entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !slices.Contains(extensions, path.Ext(name)):
			return nil
		}
		data, err := fs.ReadFile(checkout, name)
		texts[name] = string(data)
		return err
	}))
	return texts
}
