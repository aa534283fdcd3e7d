// Package rmimport saves what a ResourceManager tells of its scheduler, nodes and
// apps as a scenario. It sends only GET requests, and only to the host that it is given.
package rmimport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	json "github.com/goccy/go-json"
)

// maxAnswerMiB is above the limit on a file, as most of an answer is not kept.
const maxAnswerMiB = 256

// Client reads from a ResourceManager's web server.
type Client struct {
	base *url.URL
	user string
	http *http.Client
}

// pagePath matches the path that follows the server's address when a URL is copied from a browser.
var pagePath = regexp.MustCompile(`/(ws/v1(/.*)?|cluster(/(apps?|nodes|scheduler|cluster|nodelabels)(/.*)?)?|ui2(/.*)?|conf)?/?$`)

// NewClient takes an address such as http://rm:8088. User, unless empty, is the name for Hadoop's simple authentication.
func NewClient(address, user string, timeout time.Duration) (*Client, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	base, err := url.Parse(address)
	if err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("the URL must be that of a ResourceManager's web server, such as http://rm:8088")
	}
	base = &url.URL{Scheme: base.Scheme, User: base.User, Host: base.Host, Path: pagePath.ReplaceAllString(base.Path, "")}
	stayOnHost := func(next *http.Request, earlier []*http.Request) error {
		if next.URL.Host != base.Host || len(earlier) > 5 {
			return fmt.Errorf("it redirects to %s://%s; if that is the active ResourceManager, import from there", next.URL.Scheme, next.URL.Host)
		}
		return nil
	}
	return &Client{base, user, &http.Client{Timeout: timeout, CheckRedirect: stayOnHost}}, nil
}

// statusError is an answer with another status than 200.
type statusError struct {
	status          int
	RemoteException struct{ Message string }
}

func (r statusError) Error() string {
	text := fmt.Sprintf("it answers %d %s", r.status, http.StatusText(r.status))
	if why := r.RemoteException.Message; why != "" {
		text += fmt.Sprintf(" (%.300q)", why)
	}
	if r.status == http.StatusUnauthorized || r.status == http.StatusForbidden {
		text += "; name yourself with --user or, under Kerberos, save the answers with curl --negotiate as docs/how-to/import-a-cluster.md shows"
	}
	return text
}

// get decodes an answer, and returns its text.
func (c *Client) get(ctx context.Context, path string, query url.Values, into any) ([]byte, error) {
	text, err := c.fetch(ctx, path, query)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if err == nil && (!json.Valid(text) || json.Unmarshal(text, into) != nil) {
		err = errors.New("its answer is not the JSON of a ResourceManager")
	}
	if err != nil {
		return nil, fmt.Errorf("GET %s: %w", c.base.JoinPath(path).Redacted(), err)
	}
	return text, nil
}

func (c *Client) fetch(ctx context.Context, path string, query url.Values) ([]byte, error) {
	target := c.base.JoinPath(path)
	if query == nil {
		query = url.Values{}
	}
	if c.user != "" {
		query.Set("user.name", c.user)
	}
	target.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerMiB<<20+1))
	if response.StatusCode != http.StatusOK {
		refused := statusError{status: response.StatusCode}
		_ = json.Unmarshal(text, &refused) // only some refusals say why
		return nil, refused
	} else if len(text) > maxAnswerMiB<<20 {
		return nil, fmt.Errorf("its answer is over %d MiB, which is the limit", maxAnswerMiB)
	}
	return text, err
}

// getIfOffered is get for an answer that a ResourceManager may lack, or keep to its admins. It is nil then.
func (c *Client) getIfOffered(ctx context.Context, path string, query url.Values, into any) ([]byte, error) {
	text, err := c.get(ctx, path, query, into)
	if refused, ok := errors.AsType[statusError](err); ok && refused.status < http.StatusInternalServerError {
		return nil, nil
	}
	return text, err
}

// list is a JSON list, for which Hadoop writes a lone item without brackets.
type list[T any] []T

func (l *list[T]) UnmarshalJSON(text []byte) error {
	var items []T
	if text[0] == '{' {
		text = []byte("[" + string(text) + "]")
	}
	err := json.Unmarshal(text, &items)
	*l = append(*l, items...)
	return err
}
