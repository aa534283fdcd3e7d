package client

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	json "github.com/goccy/go-json"

	"github.com/fairground-sim/fairground/server/internal/problem"
)

// follow passes each event of the evaluation or sweep at a path to ended, until that returns true. It reconnects if
// the server restarts. If ctx ends first, it cancels the work on the server.
func follow[T any](ctx context.Context, c *Client, path string, ended func(*T) bool) error {
	for lastEvent := time.Now(); ; {
		over, err := listen(ctx, c, path, func(event *T) bool {
			lastEvent = time.Now()
			return ended(event)
		})
		refusal, isRefusal := errors.AsType[*problem.Problem](err)
		if over || isRefusal && refusal.Status < http.StatusInternalServerError {
			return err
		}
		if err == nil {
			lastEvent = time.Now()
		}
		if sleep(ctx, time.Second/2) != nil {
			last, stop := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
			defer stop()
			_, _ = c.bytes(last, post(path+"/cancel")) // at worst the server finishes what nobody waits for
			return ctx.Err()
		}
		if time.Since(lastEvent) > retryLimit {
			return fmt.Errorf("%w; the work is kept at %s", err, c.API.JoinPath(path).Redacted())
		}
	}
}

// listen reads one stream of events. It is not an error if the stream breaks off.
func listen[T any](ctx context.Context, c *Client, path string, ended func(*T) bool) (over bool, err error) {
	body, err := c.open(ctx, get(path+"/events"))
	if err != nil {
		return false, err
	}
	defer body.Close()
	lines := bufio.NewScanner(body)
	for lines.Buffer(nil, 64<<20); lines.Scan(); {
		var event T
		data, isEvent := bytes.CutPrefix(lines.Bytes(), []byte("data: "))
		if isEvent && json.Unmarshal(data, &event) == nil && ended(&event) {
			return true, nil
		}
	}
	return false, nil
}
