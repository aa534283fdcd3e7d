package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	databaseFile = "fairground.db"
	lockFile     = "lock"
	reserveFile  = "reserve"
)

// makePrivate closes the data folder and its files to other users. It creates the database's
// file, because SQLite would make that readable by all, and gives its mode to the side files.
func makePrivate(dir string) error {
	file, err := os.OpenFile(filepath.Join(dir, databaseFile), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_ = file.Close()
	for _, name := range []string{databaseFile, databaseFile + "-wal", databaseFile + "-shm", databaseFile + "-journal", lockFile, reserveFile} {
		path := filepath.Join(dir, name)
		err := os.Chmod(path, 0o600)
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		// A mounted volume may belong to another user, and be shared through its group.
		info, statErr := os.Stat(path)
		if statErr != nil || info.Mode().Perm()&0o007 != 0 {
			return fmt.Errorf("every user can read its files, and that cannot be changed: %w", err)
		}
	}
	if !hasOtherUses(dir) {
		// If this fails, the files are still private.
		_ = os.Chmod(dir, 0o700)
	}
	return nil
}

// hasOtherUses recognises a folder such as /tmp or a home folder, which other programs must still reach.
func hasOtherUses(dir string) bool {
	info, err := os.Stat(dir)
	if err != nil || info.Mode()&fs.ModeSticky != 0 {
		return true
	}
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.IsDir() && entry.Name() != "lost+found" })
}
