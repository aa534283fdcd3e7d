package api

import (
	_ "embed" // the reference page
	"mime"
	"net/http"
	"path"

	"github.com/labstack/echo/v4"
	swagger "github.com/swaggest/swgui/v5/static"
)

const (
	documentPath  = prefix + "/openapi.json"
	referencePath = prefix + "/docs"
	// Swagger UI draws its icons from data: URLs, and styles some elements in place.
	referencePolicy = contentSecurityPolicy + "; img-src 'self' data:; style-src 'self' 'unsafe-inline'"
)

var (
	//go:embed reference/index.html
	referencePage []byte
	//go:embed reference/start.js
	referenceScript []byte
)

// addReference serves the OpenAPI document of the routes added so far, and a page that shows it.
func (s *server) addReference() error {
	document, err := s.api.OpenAPI().MarshalJSON()
	if err != nil {
		return err
	}
	s.echo.GET(documentPath, func(c echo.Context) error { return c.JSONBlob(http.StatusOK, document) })
	s.echo.GET(referencePath, func(c echo.Context) error {
		c.Response().Header().Set(echo.HeaderContentSecurityPolicy, referencePolicy)
		return c.HTMLBlob(http.StatusOK, referencePage)
	})
	s.echo.GET(referencePath+"/start.js", serveFile("start.js", referenceScript))
	for _, name := range []string{"swagger-ui-bundle.js", "swagger-ui.css"} {
		packed, err := swagger.FS.ReadFile(name + ".gz")
		if err != nil {
			return err
		}
		s.echo.GET(referencePath+"/"+name, func(c echo.Context) error {
			c.Response().Header().Set(echo.HeaderContentEncoding, "gzip")
			return c.Blob(http.StatusOK, mime.TypeByExtension(path.Ext(name)), packed)
		})
	}
	return nil
}
