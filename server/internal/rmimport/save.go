package rmimport

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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

// Save writes the files, and adds the apps to those of an earlier import. It
// returns the paths, and replaces nothing in a folder that no import has made.
func (s *Snapshot) Save(dir string) (paths []string, err error) {
	earlier, err := earlierApps(dir)
	if err != nil {
		return nil, err
	}
	// The file that marks the folder goes first, so that an import that is cut short can be repeated.
	files := slices.Concat([]scenario.File{s.cluster(s.files)}, s.files, []scenario.File{{Name: appsFile, Data: appsJSON(mergeApps(earlier, s.apps))}})
	if !exists(filepath.Join(dir, ScenarioFile)) {
		files = append(files, scenario.File{Name: ScenarioFile, Data: []byte(firstScenario)})
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		if err := os.WriteFile(path+".partial", file.Data, 0o666); err != nil {
			return nil, err
		} else if err := os.Rename(path+".partial", path); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func earlierApps(dir string) ([]app, error) {
	if marker, _ := os.ReadFile(filepath.Join(dir, clusterFile)); !bytes.Contains(marker, []byte(replacedNote)) {
		for _, name := range []string{siteFile, capacityFile, schedulerFile, nodesFile, clusterFile, appsFile, ScenarioFile} {
			if path := filepath.Join(dir, name); exists(path) {
				return nil, fmt.Errorf("%s exists, and no import wrote it; choose another folder", path)
			}
		}
	}
	var earlier appList
	path := filepath.Join(dir, appsFile)
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &earlier)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the earlier import's %s cannot be read, so nothing is saved: %w", path, err)
	}
	return earlier.Apps.App, nil
}
