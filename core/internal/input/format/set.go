package format

import (
	"path"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Set is the files of one run. It finds and reads the files that they name.
type Set struct {
	Files []*File
	// Missing lists the files that were named and not given.
	Missing  []string
	Findings *finding.List
	// Flat finds a named file by its base name.
	Flat bool
	// Pause may be nil.
	Pause func()
	// Parse recognises a file, and fills in what its reader makes of it.
	Parse func(*File)
}

// NewFile prepares a file for reading. It does not add it to Files.
func (s *Set) NewFile(given scenario.File) *File {
	return &File{File: given, Findings: s.Findings, Others: s}
}

// Read parses a file, unless that has been done.
func (s *Set) Read(file *File) {
	if file.isRead || s.Findings.Full() {
		return
	}
	file.isBeingRead = true
	s.Parse(file)
	file.isBeingRead, file.isRead = false, true
}

// Bytes returns a file's data, and keeps the file from being parsed.
func (s *Set) Bytes(file *File) []byte {
	file.isRead = true
	return file.Data
}

// Use returns a file's content, which is empty if it could not be read.
func (s *Set) Use(file *File) *scenario.Scenario {
	s.Read(file)
	if file.Unknown != "" {
		s.Findings.Errorf(file.Source(), "unknown-format", "%s", file.Unknown)
	}
	if file.Fragment != nil && file.Content == nil {
		file.Content = file.Fragment.Assemble()
	}
	if file.Content == nil {
		return &scenario.Scenario{}
	}
	return file.Content
}

// Include reads a file that another one names. If it cannot, it reports why and returns nil.
func (s *Set) Include(name string, at scenario.Source) *File {
	file, wanted := s.Find(name, at)
	switch {
	case file == nil:
		s.Findings.Errorf(at, "missing-file", "%s is named here, but is not among the files given", name)
		s.AddMissing(wanted)
	case file.isBeingRead:
		s.RefuseCycle(name, at)
	default:
		s.Use(file)
		if file.Content != nil {
			return file
		}
	}
	return nil
}

// RefuseCycle reports a file that includes itself.
func (s *Set) RefuseCycle(name string, at scenario.Source) {
	s.Findings.Errorf(at, "cycle", "%s names itself, directly or through other files", name)
}

// AddMissing asks the host for a file.
func (s *Set) AddMissing(name string) {
	if !slices.Contains(s.Missing, name) && len(s.Missing) < MaxFiles {
		s.Missing = append(s.Missing, name)
	}
}

// Find resolves a name relative to the file in which it is written, and marks what it finds as named.
// It also returns the name under which the file should have been given.
func (s *Set) Find(name string, at scenario.Source) (found *File, wanted string) {
	wanted = strings.ReplaceAll(name, `\`, "/")
	if !path.IsAbs(wanted) && !strings.Contains(wanted, ":/") {
		wanted = path.Join(path.Dir(at.File), wanted)
	}
	key := path.Clean
	if s.Flat {
		key = path.Base
	}
	for _, file := range s.Files {
		if key(file.Name) == key(wanted) {
			found, file.IsNamed = file, true
		}
	}
	return found, wanted
}
