package client

import (
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// redact leaves in a request's files only what Fairground reads, so that no secret leaves this machine.
func (c *Client) redact(r *request) {
	var (
		files []scenario.File
		parts []*part
	)
	for i := range r.parts {
		// A plugin is sent whole.
		if p := &r.parts[i]; p.name != "placement" && p.name != "share" {
			files, parts = append(files, p.File), append(parts, p)
		}
	}
	if files == nil {
		return
	}
	// A sweep's settings may refer to a property in the files. They have no name, and so no finding is shown.
	settings := scenario.File{Data: []byte(strings.Join(r.query["set"], "\n"))}
	kept, leftOut := core.Redact(append(files, settings))
	for i, p := range parts {
		p.File = kept[i]
	}
	var told []report.Finding
	for _, f := range leftOut {
		if f.File != "" && !slices.Contains(told, f) {
			told = append(told, f)
		}
	}
	if told != nil && c.OnLeftOut != nil {
		c.OnLeftOut(told)
	}
}
