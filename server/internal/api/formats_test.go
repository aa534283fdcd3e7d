package api_test

import (
	"net/http"
	"strings"
	"testing"
)

func TestChecksAndComparisonsComeInFormats(t *testing.T) {
	server := newAPI(t, sqlite(t), nil)
	const misspelt = "yarn.scheduler.capacity.root.a.capcity=1"
	check := func(query, capacity string) *http.Request {
		return upload("/api/v1/check"+query, "q.xml", queues(capacity), "more.properties", misspelt)
	}
	expectStatus(t, do(server, check("", "100")), http.StatusOK)
	expectProblem(t, do(server, check("?strict=true", "100")), http.StatusUnprocessableEntity, "strict", "capcity")
	for _, c := range []struct {
		request         *http.Request
		mediaType, text string
	}{
		{check("?format=sarif", "90"), "application/sarif+json", `"level": "error"`},
		{check("?format=markdown&strict=true", "100"), "text/markdown", "**Fails the strict check"},
		{upload("/api/v1/compare"+twoNodes+"&format=junit", "a:q.xml", queues("100"), "b:q.xml", queues("100")), "application/xml", "<testsuites"},
	} {
		response := do(server, c.request)
		expectStatus(t, response, http.StatusOK)
		if !strings.HasPrefix(response.Header().Get("Content-Type"), c.mediaType) || !strings.Contains(response.Body.String(), c.text) {
			t.Errorf("%s: got %v\n%s", c.request.URL, response.Header(), response.Body)
		}
	}
}
