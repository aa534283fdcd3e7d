package store

import (
	"context"
	"database/sql"
	"encoding/hex"
	"time"

	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
	"github.com/fairground-sim/fairground/server/internal/problem"
)

// StoredPlugin is an uploaded module.
type StoredPlugin struct {
	ID        string          `json:"id" doc:"The module's SHA-256."`
	CreatedAt time.Time       `json:"createdAt"`
	Size      int             `json:"size"`
	Manifest  report.Manifest `json:"manifest"`
}

const selectPlugins = `SELECT id, created, size, manifest FROM plugins `

func pluginFields(p *StoredPlugin) []any {
	return []any{&p.ID, asTime{&p.CreatedAt}, &p.Size, asJSON{&p.Manifest}}
}

// AddPlugin stores a module, unless it is there already.
func (s *Store) AddPlugin(ctx context.Context, module []byte, manifest *report.Manifest) (*StoredPlugin, error) {
	files := newBlobs()
	id := files.add(&scenario.File{Data: module}).SHA256
	var added *StoredPlugin
	err := s.add(ctx, func(tx *sql.Tx) (err error) {
		if err = s.storeBlobs(ctx, tx, id, files); err == nil {
			added, err = one(ctx, tx, nil, pluginFields, `INSERT INTO plugins (id, created, size, manifest) VALUES ($1, $2, $3, $4)
				ON CONFLICT (id) DO UPDATE SET manifest = excluded.manifest RETURNING id, created, size, manifest`, id, now(), len(module), asJSON{manifest})
		}
		return err
	})
	return added, err
}

func (s *Store) Plugin(ctx context.Context, id string) (*StoredPlugin, error) {
	if _, err := hex.DecodeString(id); err != nil {
		return nil, problem.NotFound("plugin", id) // PostgreSQL would refuse some such texts
	}
	return one(ctx, s.reader, problem.NotFound("plugin", id), pluginFields, selectPlugins+`WHERE id = $1`, id)
}

// Module returns an uploaded plugin as a file that is named after it.
func (s *Store) Module(ctx context.Context, id string) (*scenario.File, error) {
	plugin, err := s.Plugin(ctx, id)
	if err != nil {
		return nil, err
	}
	module, err := s.blob(ctx, id)
	return &scenario.File{Name: plugin.Manifest.Name + ".wasm", Data: module}, err
}

// Plugins lists the plugins in order of id.
func (s *Store) Plugins(ctx context.Context, page Page) ([]StoredPlugin, error) {
	return all(ctx, s.reader, pluginFields, selectPlugins+`WHERE id > $1 ORDER BY id LIMIT $2`, page.After, page.Limit)
}
