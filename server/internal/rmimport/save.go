package rmimport

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/core/scenario"
)

const firstScenario = `# The cluster and its apps, as fairground import saved them. Later imports leave this file alone.
version: 1
files: [` + clusterFile + `]
traces: [{file: ` + appsFile + `}]
# To try a change, set its properties here:
# config:
#   yarn.scheduler.capacity.root.default.user-limit-factor: 2
`

// Save writes the files, adds the apps to those of an earlier import, and returns the paths that it wrote.
// It never replaces a file that the user has changed or added. The new version goes beside it, with a warning.
func (s *Snapshot) Save(dir string) (paths []string, err error) {
	f, err := openFolder(dir)
	if err != nil {
		return nil, err
	}
	earlier, err := earlierApps(f)
	if err != nil {
		return nil, err
	}
	apps := scenario.File{Name: appsFile, Data: appsJSON(mergeApps(earlier, s.apps))}
	var writes []scenario.File
	for _, file := range slices.Concat([]scenario.File{s.cluster(s.files)}, s.files, []scenario.File{apps}) {
		writes = append(writes, s.place(f, file)...)
	}
	if !f.has(ScenarioFile) {
		writes = append(writes, scenario.File{Name: ScenarioFile, Data: []byte(firstScenario)})
	}
	for _, file := range writes {
		paths = append(paths, f.path(file.Name))
	}
	return paths, f.write(writes)
}

// place returns what to write so that a file is saved and nothing of the user's is lost.
func (s *Snapshot) place(f *folder, file scenario.File) []scenario.File {
	if f.mayWrite(file) {
		return []scenario.File{file}
	}
	path := f.path(file.Name)
	if backup, ok := f.backupOfUnrecorded(file.Name); ok {
		s.warnf("%s is replaced; in case you had changed it, the earlier version is in %s", path, f.path(backup.Name))
		return []scenario.File{backup, file}
	}
	file.Name = f.nameBeside(file)
	s.warnf("%s is kept, because you may have changed or added it; the cluster's version is in %s, and you can rename that to use it",
		path, f.path(file.Name))
	return []scenario.File{file}
}

// earlierApps also reads the lists that were saved beside a changed apps.json, so that no app is forgotten.
func earlierApps(f *folder) (apps []app, err error) {
	for _, name := range append([]string{appsFile}, f.recordedBeside(appsFile)...) {
		var list appList
		text, err := os.ReadFile(f.path(name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err == nil {
			err = json.Unmarshal(text, &list)
		}
		if err != nil {
			return nil, fmt.Errorf("the earlier import's %s cannot be read, so nothing is saved: %w", f.path(name), err)
		}
		apps = append(apps, list.Apps.App...)
	}
	return apps, nil
}
