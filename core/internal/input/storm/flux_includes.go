package storm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/input/format"
)

// findInclude also tries the base name, as Flux looks in a jar or in the folder from which
// it is run, and neither is known. It returns the name under which the file should be given too.
func findInclude(include fluxInclude, files *format.Set) (found *format.File, wanted string) {
	base := path.Base(strings.ReplaceAll(include.File, `\`, "/"))
	name := include.File
	if include.Resource {
		name = base
	}
	found, wanted = files.Find(name, include.Source)
	if found != nil {
		return found, wanted
	}
	for _, file := range files.Files {
		if path.Base(file.Name) == base && file.Name != include.Source.File {
			found, file.IsNamed = file, true
		}
	}
	return found, wanted
}

// include returns nil after an error.
func (r *Reader) include(include fluxInclude, files *format.Set) *fluxFile {
	file, wanted := findInclude(include, files)
	findings := files.Findings
	switch {
	case refusePlaceholder("the included file", include.File, include.Source, findings):
	case file == nil && include.Resource:
		findings.Errorf(include.Source, "missing-file",
			"%s is included from the topology's jar; unpack it, and give it with this file", include.File)
		files.AddMissing(wanted)
	case file == nil:
		findings.Errorf(include.Source, "missing-file",
			"%s is included here, but is not among the files given", include.File)
		files.AddMissing(wanted)
	case file.IsBeingRead() || file.Name == include.Source.File:
		files.RefuseCycle(include.File, include.Source)
	default:
		files.Read(file)
		part := r.fluxFiles[file]
		if part == nil {
			return &fluxFile{Config: files.Use(file).Config}
		}
		if len(part.Includes) > 0 {
			findings.Warnf(part.Includes[0].Source, "ignored-value", "Flux does not follow the includes of an included file")
		}
		return part
	}
	return nil
}

// refuseFluxCycles reports the files that were left out because they only include each other.
func (r *Reader) refuseFluxCycles(files *format.Set) {
	for _, file := range files.Files {
		if file.Content != nil {
			r.followIncludes(file, files)
		}
	}
	for _, file := range files.Files {
		flux := r.fluxFiles[file]
		if flux != nil && !flux.isUsed && len(flux.Includes) > 0 {
			files.RefuseCycle(file.Name, flux.Includes[0].Source)
		}
	}
}

func (r *Reader) followIncludes(file *format.File, files *format.Set) {
	flux := r.fluxFiles[file]
	if flux == nil || flux.isUsed {
		return
	}
	flux.isUsed = true
	for _, include := range flux.Includes {
		included, _ := findInclude(include, files)
		r.followIncludes(included, files)
	}
}

// merge keeps what the file already has, unless override is set. Flux ignores an included topologySource.
func (f *fluxFile) merge(part *fluxFile, override bool) {
	f.Streams = slices.Concat(f.Streams, part.Streams)
	winner, loser := *f, *part
	if override {
		winner, loser = loser, winner
	}
	f.Name, f.Config = cmp.Or(winner.Name, loser.Name), slices.Concat(loser.Config, winner.Config)
	f.Spouts = mergeVertices(f.Spouts, part.Spouts, override)
	f.Bolts = mergeVertices(f.Bolts, part.Bolts, override)
}

// mergeVertices puts a vertex that overrides another in the position of that one.
// Within one file, the later of two with the same id always overrides.
func mergeVertices(own, added []fluxVertex, override bool) (merged []fluxVertex) {
	indexes := map[string]int{}
	add := func(vertices []fluxVertex, protected int) {
		for _, vertex := range vertices {
			i, taken := indexes[vertex.ID]
			if !taken {
				indexes[vertex.ID] = len(merged)
				merged = append(merged, vertex)
			} else if override || i >= protected {
				merged[i] = vertex
			}
		}
	}
	add(own, 0)
	add(added, len(merged))
	return merged
}
