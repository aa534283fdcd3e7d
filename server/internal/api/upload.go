package api

import (
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"github.com/fairground-sim/fairground/core/scenario"
	"github.com/fairground-sim/fairground/server/internal/problem"
)

// form lists the parts that a route's multipart body may have. Each is a file.
type form []part

type part struct {
	name, doc      string
	needed, single bool
}

var filesPart = part{name: "files", needed: true, doc: "Scenarios, configurations and traces. A whole configuration file replaces an earlier one of its kind."}

func (f form) describe() *huma.RequestBody {
	body := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{}, AdditionalProperties: false}
	for _, p := range f {
		schema := &huma.Schema{Type: huma.TypeString, Format: "binary"}
		if !p.single {
			schema = &huma.Schema{Type: huma.TypeArray, Items: schema}
		}
		if schema.Description, body.Properties[p.name] = p.doc, schema; p.needed {
			body.Required = append(body.Required, p.name)
		}
	}
	return &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{echo.MIMEMultipartForm: {Schema: body}}}
}

func (f form) names() string {
	var names []string
	for _, p := range f {
		names = append(names, p.name)
	}
	return strings.Join(names, ", ")
}

// upload holds a request's files, in the order sent, by the name of their part.
type upload map[string][]scenario.File

// receive calls read, which must take the whole body, within the limits of size and time.
func (s *server) receive(c call, read func() error) error {
	request, limit := c.Request(), int64(s.Limits.BodyMiB)<<20
	connection := http.NewResponseController(c.Response())
	_ = connection.SetReadDeadline(time.Now().Add(s.Limits.Transfer))
	var err error = &http.MaxBytesError{}
	if request.ContentLength <= limit {
		request.Body = http.MaxBytesReader(c.Response(), request.Body, limit)
		err = read()
	}
	_, isProblem := errors.AsType[*problem.Problem](err)
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case err == nil:
		_ = connection.SetReadDeadline(time.Time{})
		return nil
	case isProblem:
		return err
	case tooLarge:
		return problem.New(http.StatusRequestEntityTooLarge, "too-large", "the request is larger than the limit of %d MiB", s.Limits.BodyMiB)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return problem.New(http.StatusRequestTimeout, "slow-upload", "the request took longer than %s to arrive", s.Limits.Transfer)
	}
	return problem.BadRequest("the body is malformed or cut short: %v", err)
}

// readUpload reads the route's form. Nothing touches the disk: a name is only a label by which a scenario finds a file.
func (s *server) readUpload(c call) (upload, error) {
	sent := upload{}
	return sent, s.receive(c, func() error {
		reader, err := c.Request().MultipartReader()
		if err != nil {
			return problem.New(http.StatusUnsupportedMediaType, "not-multipart", "send multipart/form-data, with files in parts named %s", c.form.names())
		}
		if err := sent.read(reader, c.form, s.Limits.Files); err != nil {
			return err
		}
		if i := slices.IndexFunc(c.form, func(p part) bool { return p.needed && sent[p.name] == nil }); i >= 0 {
			return problem.BadRequest("the request has no part named %q", c.form[i].name)
		}
		// Only once the body has been read to its end does the server notice a client that leaves.
		_, err = io.Copy(io.Discard, c.Request().Body)
		return err
	})
}

func (u upload) read(reader *multipart.Reader, known form, most int) error {
	for count := 0; ; count++ {
		next, err := reader.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a body that was cut short
			return nil
		} else if err != nil {
			return err
		}
		name := next.FormName()
		switch i := slices.IndexFunc(known, func(p part) bool { return p.name == name }); {
		case i < 0:
			return problem.BadRequest("unknown part %q: files go in parts named %s, and options in the query", name, known.names())
		case known[i].single && u[name] != nil:
			return problem.BadRequest("the request has more than one part named %q", name)
		case count == most:
			return problem.New(http.StatusRequestEntityTooLarge, "too-large", "the request has more than %d files", most)
		}
		data, err := io.ReadAll(next)
		if err != nil {
			return err
		}
		// Part.FileName would drop the folders.
		_, params, _ := mime.ParseMediaType(next.Header.Get(echo.HeaderContentDisposition))
		file := scenario.File{Name: params["filename"], Data: data}
		if file.Name == "" {
			file.Name = fmt.Sprintf("part-%d", count+1)
		} else if len(file.Name) > longestName {
			return problem.BadRequest("the name of file %d is longer than %d bytes", count+1, longestName)
		}
		u[name] = append(u[name], file)
	}
}

const longestName = 1024
