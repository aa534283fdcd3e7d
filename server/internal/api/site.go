package api

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
)

// addSite gives each of the page's files a route.
func addSite(e *echo.Echo, site fs.FS) error {
	return fs.WalkDir(site, ".", func(name string, entry fs.DirEntry, err error) error {
		// The page has no file without an extension; the embedded folder's placeholder is one.
		if err != nil || entry.IsDir() || path.Ext(name) == "" {
			return err
		}
		data, err := fs.ReadFile(site, name)
		if err != nil {
			return err
		}
		methods, handler := []string{http.MethodGet, http.MethodHead}, serveFile(name, data)
		e.Match(methods, "/"+name, handler)
		if name == "index.html" {
			e.Match(methods, "/", handler)
		}
		return nil
	})
}

// serveFile compresses a file once, when it is first wanted: core.wasm is too large to compress for each visit.
func serveFile(name string, data []byte) echo.HandlerFunc {
	compressible := slices.Contains([]string{".html", ".js", ".css", ".svg", ".wasm"}, path.Ext(name))
	tag := sync.OnceValue(func() string { return fmt.Sprintf("%.12x", sha256.Sum256(data)) })
	compressed := sync.OnceValue(func() []byte {
		var out bytes.Buffer
		writer := gzip.NewWriter(&out)
		_, _ = writer.Write(data) // writing to a Buffer cannot fail
		_ = writer.Close()
		return out.Bytes()
	})
	return func(c echo.Context) error {
		header, body, etag := c.Response().Header(), data, tag()
		header.Set(echo.HeaderVary, echo.HeaderAcceptEncoding)
		if compressible && strings.Contains(c.Request().Header.Get(echo.HeaderAcceptEncoding), "gzip") {
			body, etag = compressed(), etag+"-gzip"
			header.Set(echo.HeaderContentEncoding, "gzip")
		}
		header.Set("ETag", `"`+etag+`"`)
		header.Set(echo.HeaderCacheControl, "no-cache")
		http.ServeContent(c.Response(), c.Request(), name, time.Time{}, bytes.NewReader(body))
		return nil
	}
}
