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

// follow passes on the events of the evaluation or sweep at a path, until ended says so. It
// outlasts a restart of the server. If ctx ends first, the work there is cancelled.
func follow[T any](ctx context.Context, c *Client, path string, ended func(*T) bool) error {
	for heard := time.Now(); ; {
		over, err := listen(ctx, c, path, func(event *T) bool {
			heard = time.Now()
			return ended(event)
		})
		if refusal, ok := errors.AsType[*problem.Problem](err); over || ok && refusal.Status < http.StatusInternalServerError {
			return err
		} else if err == nil {
			heard = time.Now()
		}
		if sleep(ctx, time.Second/2) != nil {
			last, stop := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
			defer stop()
			_, _ = c.bytes(last, post(path+"/cancel")) // at worst the server finishes what nobody waits for
			return ctx.Err()
		} else if time.Since(heard) > patience {
			return fmt.Errorf("%w; the work is kept at %s", err, c.API.JoinPath(path).Redacted())
		}
	}
}

// listen reads one stream. Its breaking off is no error.
func listen[T any](ctx context.Context, c *Client, path string, ended func(*T) bool) (over bool, err error) {
	body, err := c.open(ctx, get(path+"/events"))
	if err != nil {
		return false, err
	}
	defer body.Close()
	lines := bufio.NewScanner(body)
	for lines.Buffer(nil, 64<<20); lines.Scan(); {
		var event T
		if data, isEvent := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); isEvent && json.Unmarshal(data, &event) == nil && ended(&event) {
			return true, nil
		}
	}
	return false, nil
}
