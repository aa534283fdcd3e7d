package api

import (
	"context"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/fairground-sim/fairground/core"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
	"github.com/fairground-sim/fairground/server/internal/engine"
	"github.com/fairground-sim/fairground/server/internal/store"
)

const (
	pluginsPath = prefix + "/plugins"
	moduleType  = "application/wasm"
)

type byPluginID struct {
	ID string `path:"id" pattern:"^[0-9a-f]{64}$" patternDescription:"a SHA-256"`
}

func (s *server) addPlugins() {
	const tag, one = "Plugins", pluginsPath + "/{id}"
	route(s, tag, operation{
		id: "addPlugin", call: "POST " + pluginsPath, summary: "Check a module, and store it under its SHA-256", status: http.StatusCreated,
		errors: []int{http.StatusRequestTimeout, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity},
	}, admitted(s.runs.admitted, s.addPlugin))
	s.api.OpenAPI().Paths[pluginsPath].Post.RequestBody = &huma.RequestBody{
		Required: true, Content: map[string]*huma.MediaType{bytesType: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}},
	}
	route(s, tag, operation{id: "listPlugins", call: "GET " + pluginsPath, summary: "List plugins, by id"}, s.listPlugins)
	route(s, tag, operation{id: "getPlugin", call: "GET " + one, summary: "Get what a plugin says of itself"},
		func(c call, in *byPluginID) (*reply[*store.StoredPlugin], error) {
			return replyWith(s.Store.Plugin(c.ctx, in.ID))
		})
	route(s, tag, operation{id: "getPluginModule", call: "GET " + one + "/module", summary: "Get a plugin's module", answers: map[string]any{moduleType: ""}},
		func(c call, in *byPluginID) (*typedReply, error) {
			module, err := s.Store.Module(c.ctx, in.ID)
			if err != nil {
				return nil, err
			}
			return &typedReply{moduleType, module.Data}, nil
		})
	route(s, tag, operation{id: "deletePlugin", call: "DELETE " + one, summary: "Delete a plugin; evaluations that have it keep their copy"},
		func(c call, in *byPluginID) (*struct{}, error) { return nil, s.Store.DeletePlugin(c.ctx, in.ID) })
}

func (s *server) addPlugin(c call, _ *struct{}) (*created[*store.StoredPlugin], error) {
	var module scenario.File
	err := s.receive(c, func() (err error) {
		module.Data, err = io.ReadAll(c.Request().Body)
		return err
	})
	if err != nil {
		return nil, err
	}
	manifest, err := inTurn(c.ctx, s.runs, func(ctx context.Context) (*report.Manifest, error) {
		return engine.Ask(ctx, s.Engine, func(on core.Carrier) (*report.Manifest, error) { return core.Inspect(ctx, on, module) })
	})
	if err != nil {
		return nil, err
	}
	plugin, err := s.Store.AddPlugin(c.ctx, module.Data, manifest)
	return &created[*store.StoredPlugin]{pluginsPath + "/" + manifest.SHA256, plugin}, err
}

type pluginList struct {
	Plugins []store.StoredPlugin `json:"plugins"`
	Next    string               `json:"next,omitempty"`
}

func (s *server) listPlugins(c call, in *Paging) (*reply[pluginList], error) {
	found, next, err := listPage(*in, func(p *store.StoredPlugin) string { return p.ID }, func(page store.Page) ([]store.StoredPlugin, error) {
		return s.Store.Plugins(c.ctx, page)
	})
	return replyWith(pluginList{found, next}, err)
}
