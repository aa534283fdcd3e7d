package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// The kinds of page in a table's b-tree, from https://sqlite.org/fileformat.html#b_tree_pages.
const (
	interiorPage = 0x05
	leafPage     = 0x0d
)

// errPageInUse says that a page was changed while it was being erased.
var errPageInUse = errors.New("a page is in use")

// page is a page of a table in SQLite's file. It is never page 1, which also holds the file's header.
type page []byte

func (p page) cells() int { return int(binary.BigEndian.Uint16(p[3:])) }

func (p page) headerSize() int {
	if p[0] == interiorPage {
		return 12
	}
	return 8
}

// gap is the unallocated space between the cell pointers and the cells.
func (p page) gap() []byte {
	end := int(binary.BigEndian.Uint16(p[5:]))
	if end == 0 {
		end = len(p) // an empty page of 65,536 bytes
	}
	return p[p.headerSize()+2*p.cells() : end]
}

func (p page) children() (numbers []int64) {
	if p[0] != interiorPage {
		return nil
	}
	for i := range p.cells() {
		cell := binary.BigEndian.Uint16(p[p.headerSize()+2*i:])
		numbers = append(numbers, int64(binary.BigEndian.Uint32(p[cell:])))
	}
	return append(numbers, int64(binary.BigEndian.Uint32(p[8:])))
}

// eraseGaps removes the last traces of deleted rows. When SQLite moves a row to another page, it can leave
// a copy in the first page's gap, and secure_delete never reaches that copy. A VACUUM would, but it rewrites
// the whole database, and needs twice its size in free space.
func (d *deletion) eraseGaps() error {
	dirty, err := d.pagesWithDirtyGaps(d.ctx)
	if err != nil {
		return err
	}
	for number, before := range dirty {
		after := page(bytes.Clone(before))
		clear(after.gap())
		err = errors.Join(err, d.try(func() error {
			same, err := changes(d.ctx, d.writer, `UPDATE sqlite_dbpage SET data = $3 WHERE pgno = $1 AND data = $2`, number, []byte(before), []byte(after))
			if err == nil && !same {
				return errPageInUse
			}
			return err
		}))
	}
	return err
}

// pagesWithDirtyGaps walks the tables that hold users' data, in one snapshot. It reads no overflow page, so large files cost no more than small ones.
func (s *Store) pagesWithDirtyGaps(ctx context.Context) (map[int64]page, error) {
	tx, err := s.reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, databaseError(err)
	}
	defer func() { _ = tx.Rollback() }()
	unread, err := all(ctx, tx, oneColumn[int64],
		`SELECT rootpage FROM sqlite_schema WHERE type = 'table' AND name IN ('blobs', 'plugins', 'sweeps', 'evaluations', 'results')`)
	if err != nil {
		return nil, err
	}
	read, err := tx.PrepareContext(ctx, `SELECT data FROM sqlite_dbpage WHERE pgno = $1`)
	if err != nil {
		return nil, databaseError(err)
	}
	defer read.Close()
	dirty := map[int64]page{}
	for i := 0; i < len(unread); i++ {
		var data []byte
		if err := read.QueryRowContext(ctx, unread[i]).Scan(&data); err != nil {
			return nil, databaseError(err)
		}
		p := page(data)
		if p[0] != interiorPage && p[0] != leafPage {
			return nil, databaseError(fmt.Errorf("page %d is damaged", unread[i]))
		}
		if slices.ContainsFunc(p.gap(), func(b byte) bool { return b != 0 }) {
			dirty[unread[i]] = p
		}
		unread = append(unread, p.children()...)
	}
	return dirty, nil
}
