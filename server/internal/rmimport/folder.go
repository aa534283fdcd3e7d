package rmimport

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/scenario"
)

const (
	// checksumFile lists what imports have written, in the format of sha256sum.
	checksumFile = ".imported.sha256"
	newSuffix    = ".new"
	oldSuffix    = ".old"
)

// folder is where imports are saved. It can tell their files from the user's.
type folder struct {
	dir string
	// checksums has, by name, the contents that an import gave a file. It is nil if the folder has no checksumFile.
	checksums map[string][]string
}

// openFolder refuses a folder that has files with an import's names, if no import has written to it.
func openFolder(dir string) (*folder, error) {
	f := &folder{dir: dir}
	text, err := os.ReadFile(f.path(checksumFile))
	if errors.Is(err, fs.ErrNotExist) {
		return f, f.checkImportedOrFree()
	} else if err != nil {
		return nil, err
	}
	f.checksums = map[string][]string{}
	for line := range strings.Lines(string(text)) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		f.checksums[name] = append(f.checksums[name], sum)
	}
	return f, nil
}

func (f *folder) checkImportedOrFree() error {
	cluster, _ := os.ReadFile(f.path(clusterFile))
	if bytes.Contains(cluster, []byte(writtenNote)) {
		return nil
	}
	for _, name := range []string{siteFile, capacityFile, schedulerFile, nodesFile, clusterFile, appsFile, ScenarioFile} {
		if f.has(name) {
			return fmt.Errorf("%s exists, and no import wrote it; choose another folder", f.path(name))
		}
	}
	return nil
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *folder) has(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// mayWrite reports whether the file's name is free, or holds what an import wrote, or holds the same bytes.
func (f *folder) mayWrite(file scenario.File) bool {
	info, err := os.Lstat(f.path(file.Name))
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	} else if !info.Mode().IsRegular() {
		return false
	}
	present, err := os.ReadFile(f.path(file.Name))
	return err == nil && (bytes.Equal(present, file.Data) || f.wrote(file.Name, present))
}

// wrote reports whether an import gave these bytes to the file, or to a version that it saved beside it.
func (f *folder) wrote(name string, data []byte) bool {
	sum := checksum(data)
	return slices.ContainsFunc(append(f.recordedBeside(name), name), func(name string) bool {
		return slices.Contains(f.checksums[name], sum)
	})
}

// nameBeside adds newSuffix to the file's name until it may be written.
func (f *folder) nameBeside(file scenario.File) string {
	// A name that is too long is neither writable nor present. Writing it then gives the error.
	for f.has(file.Name) && !f.mayWrite(file) {
		file.Name += newSuffix
	}
	return file.Name
}

// recordedBeside lists the names that nameBeside has given to a file, oldest first.
func (f *folder) recordedBeside(name string) (names []string) {
	for name += newSuffix; f.checksums[name] != nil; name += newSuffix {
		names = append(names, name)
	}
	return names
}

// backupOfUnrecorded serves a folder from a release that kept no checksums. The JSON files there differ
// at every import, and must stay current. Such a file is replaced, with a backup, unless it was changed
// after apps.json, which that release wrote last.
func (f *folder) backupOfUnrecorded(name string) (backup scenario.File, ok bool) {
	if f.checksums != nil || filepath.Ext(name) != ".json" {
		return backup, false
	}
	info, err := os.Lstat(f.path(name))
	apps, appsErr := os.Lstat(f.path(appsFile))
	if err != nil || appsErr != nil || !info.Mode().IsRegular() || info.ModTime().After(apps.ModTime()) {
		return backup, false
	}
	backup.Name = name + oldSuffix
	backup.Data, err = os.ReadFile(f.path(name))
	return backup, err == nil && f.mayWrite(backup)
}

// write saves the files. While it works, both their old and their new checksums are on record,
// so that an import that is cut short can be repeated.
func (f *folder) write(files []scenario.File) error {
	if err := os.MkdirAll(f.dir, 0o777); err != nil {
		return err
	}
	during, after := map[string][]string{}, map[string][]string{}
	maps.Copy(during, f.checksums)
	maps.Copy(after, f.checksums)
	for _, file := range files {
		after[file.Name] = []string{checksum(file.Data)}
		during[file.Name] = slices.Concat(during[file.Name], after[file.Name])
	}
	for _, file := range slices.Concat([]scenario.File{checksumList(during)}, files, []scenario.File{checksumList(after)}) {
		if err := replace(f.path(file.Name), file.Data); err != nil {
			return err
		}
	}
	return nil
}

func checksumList(checksums map[string][]string) scenario.File {
	list := scenario.File{Name: checksumFile}
	for _, name := range slices.Sorted(maps.Keys(checksums)) {
		for _, sum := range checksums[name] {
			list.Data = fmt.Appendf(list.Data, "%s  %s\n", sum, name)
		}
	}
	return list
}

// replace writes a whole file or nothing.
func replace(path string, data []byte) error {
	partial := path + "." + rand.Text() + ".partial"
	err := os.WriteFile(partial, data, 0o666)
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial)
	}
	return err
}
