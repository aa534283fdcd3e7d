package api

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	json "github.com/goccy/go-json"
	"github.com/labstack/echo/v4"

	"github.com/fairground-sim/fairground/server/internal/store"
)

const (
	eventsType  = "text/event-stream"
	mostStreams = 1000
	// A stream polls the database, because any process may do the run. It polls often at first, because small runs end quickly.
	firstPoll, slowestPoll = 5 * time.Millisecond, 250 * time.Millisecond
	// keepAlive is within the idle timeouts of common proxies.
	keepAlive = 15 * time.Second
)

// addEvents adds the stream of what get finds under a path.
func addEvents[T any](s *server, tag, id, path string, get func(context.Context, string) (T, error), state func(T) store.State) {
	route(s, tag, operation{
		id: id, call: "GET " + path + "/events", summary: "Send it as a server-sent event at each change, until it has ended", answers: map[string]any{eventsType: event{}},
	}, admitted(s.streams, func(c call, in *ByID) (*huma.StreamResponse, error) {
		current, err := get(c.ctx, in.ID)
		if err != nil {
			return nil, err
		}
		stream := newStream(s, c)
		for pause := firstPoll; stream.send(current) == nil && !state(current).Final() && stream.wait(pause); pause = min(pause*5/4, slowestPoll) {
			if next, err := get(c.ctx, in.ID); err == nil {
				current = next
			} else if !errors.Is(err, store.ErrDatabase) {
				break // it has been deleted
			}
		}
		return &huma.StreamResponse{Body: func(huma.Context) {}}, nil
	}))
}

// event is one of a stream's, as the OpenAPI document describes it.
type event struct {
	Event string `json:"event,omitempty" enum:"message" doc:"Events have no name, so readers give them this one."`
	Data  string `json:"data" doc:"The JSON of the evaluation or the sweep, without its report or its table."`
}

type stream struct {
	server *server
	call
	last   []byte
	sentAt time.Time
}

func newStream(s *server, c call) *stream {
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, eventsType)
	header.Set(echo.HeaderCacheControl, "no-store")
	header.Set("X-Accel-Buffering", "no")
	return &stream{server: s, call: c}
}

// send writes an event if the value has changed.
func (st *stream) send(value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	message := fmt.Sprintf("data: %s\n\n", text)
	if bytes.Equal(text, st.last) {
		if message = ":\n\n"; time.Since(st.sentAt) < keepAlive {
			return nil
		}
	}
	st.last, st.sentAt = text, time.Now()
	st.server.allowTimeToSend(st.Context)
	if _, err := st.Response().Write([]byte(message)); err != nil {
		return err
	}
	return http.NewResponseController(st.Response()).Flush()
}

// wait returns false if the stream should end.
func (st *stream) wait(pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return true
	case <-st.ctx.Done():
	case <-st.server.Stopping:
	}
	return false
}

// isNeverGzipped finds the streams, and the files that have their own compression.
func isNeverGzipped(c echo.Context) bool {
	return !strings.HasPrefix(c.Path(), prefix) || strings.HasPrefix(c.Path(), referencePath) || strings.HasSuffix(c.Path(), "/events")
}
