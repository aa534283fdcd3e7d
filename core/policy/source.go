package policy

import "embed"

// Source holds this package's files. A new plugin's project gets a copy, because the module cannot be fetched by name.
//
//go:embed cluster.go plugin.go policy.go
var Source embed.FS
