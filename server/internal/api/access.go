package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/fairground-sim/fairground/server/internal/problem"
)

// Access says who may call.
type Access struct {
	// Token, if set, is asked of every call to the API and the metrics.
	Token string
	// Hosts are the names that the server answers to besides loopback's. AnyHost lifts that check.
	Hosts   []string
	AnyHost bool
}

// isGuarded is false for the routes that hold no user's data: the page, the API's description and the health checks.
func isGuarded(route string) bool {
	return route == metricsPath || strings.HasPrefix(route, prefix+"/") && route != documentPath && !strings.HasPrefix(route, referencePath)
}

// checkHost prevents DNS rebinding, in which another site points its own name at this machine.
func (s *server) checkHost(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		name := (&url.URL{Host: c.Request().Host}).Hostname()
		if !s.Access.AnyHost && !IsLoopback(name) && !slices.ContainsFunc(s.Access.Hosts, func(host string) bool { return strings.EqualFold(host, name) }) {
			return problem.New(http.StatusForbidden, "wrong-host", "this server does not answer to the name %q; --allow-host would let it", name)
		}
		return next(c)
	}
}

// IsLoopback reports whether a host's name or address can only mean this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// checkOrigin keeps another site's page from calling the API through a visitor's browser. A link to it may be followed.
func checkOrigin() echo.MiddlewareFunc {
	protection := http.NewCrossOriginProtection()
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			request := *c.Request()
			if request.Header.Get(echo.HeaderOrigin) != "" {
				request.Method = http.MethodPost // the check would let any GET pass
			}
			if isGuarded(c.Path()) && protection.Check(&request) != nil {
				return problem.New(http.StatusForbidden, "cross-origin", "a page from another origin may not call this API")
			}
			return next(c)
		}
	}
}

func (s *server) checkToken(next echo.HandlerFunc) echo.HandlerFunc {
	want := sha256.Sum256([]byte(s.Access.Token))
	return func(c echo.Context) error {
		if s.Access.Token == "" || !isGuarded(c.Path()) {
			return next(c)
		}
		scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
		if got := sha256.Sum256([]byte(token)); !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
			c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
			return problem.New(http.StatusUnauthorized, "needs-token", "this server needs its token, in the header Authorization: Bearer TOKEN")
		}
		return next(c)
	}
}
