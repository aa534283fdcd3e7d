// Package examples embeds the bundled scenarios. Each has a folder with a
// scenario.yaml, whose opening comment tells its story, and the files that it names.
package examples

import (
	"embed"
	"io/fs"
)

//go:embed */*
var folders embed.FS

// FS returns the examples' folders.
func FS() fs.FS { return folders }
