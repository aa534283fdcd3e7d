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

	"github.com/labstack/echo/v4"

	"github.com/fairground-sim/fairground/core/scenario"
)

const filesPart = "files"

// parts holds a request's files by the name of their part.
type parts map[string][]scenario.File

// readFiles returns the request's files in the order sent. Nothing touches the
// disk: a name is only a label by which a scenario finds a file.
func (s *server) readFiles(c echo.Context, needed, optional []string) (parts, error) {
	request, limit := c.Request(), s.Limits.BodyMiB<<20
	if request.ContentLength > limit {
		return nil, s.uploadProblem(&http.MaxBytesError{})
	}
	request.Body = http.MaxBytesReader(c.Response(), request.Body, limit)
	reader, err := request.MultipartReader()
	if err != nil {
		return nil, newProblem(http.StatusUnsupportedMediaType, "not-multipart",
			"send multipart/form-data, with each file in a part named %q", filesPart)
	}
	files, known := parts{}, slices.Concat(needed, optional)
	for count := 0; ; count++ {
		part, err := reader.NextPart()
		switch {
		case err == io.EOF: //nolint:errorlint // a wrapped EOF is a body that was cut short
			if i := slices.IndexFunc(needed, func(name string) bool { return files[name] == nil }); i >= 0 {
				return nil, badRequest("the request has no part named %q", needed[i])
			}
			// Only once the body has been read to its end does the server notice a client that leaves.
			if _, err := io.Copy(io.Discard, request.Body); err != nil {
				return nil, s.uploadProblem(err)
			}
			return files, nil
		case err != nil:
			return nil, s.uploadProblem(err)
		case !slices.Contains(known, part.FormName()):
			return nil, badRequest("unknown part %q: files go in parts named %s, and options in the query", part.FormName(), strings.Join(known, ", "))
		case count == s.Limits.Files:
			return nil, newProblem(http.StatusRequestEntityTooLarge, "too-large", "the request has more than %d files", s.Limits.Files)
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return nil, s.uploadProblem(err)
		}
		files[part.FormName()] = append(files[part.FormName()], scenario.File{Name: fileName(part, count+1), Data: data})
	}
}

// fileName keeps the folders that Part.FileName drops.
func fileName(part *multipart.Part, position int) string {
	_, params, _ := mime.ParseMediaType(part.Header.Get(echo.HeaderContentDisposition))
	if name := params["filename"]; name != "" {
		return name
	}
	return fmt.Sprintf("part-%d", position)
}

func (s *server) uploadProblem(err error) *problem {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return newProblem(http.StatusRequestEntityTooLarge, "too-large", "the request is larger than the limit of %d MiB", s.Limits.BodyMiB)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return newProblem(http.StatusRequestTimeout, "slow-upload", "the request took longer than %s to arrive", s.Limits.Transfer)
	}
	return badRequest("the multipart body is malformed or cut short: %v", err)
}
