package policy

import "embed"

// Source is this package's, for a new plugin's project: the module cannot be fetched by name.
//
//go:embed cluster.go plugin.go policy.go
var Source embed.FS
