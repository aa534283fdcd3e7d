package cli

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/fairground-sim/fairground/server/internal/api"
)

func viewCommand() *cobra.Command {
	var (
		runsOn      backend
		at, address string
	)
	cmd := &cobra.Command{
		Use:   "view ID --server URL",
		Short: "Serve one moment of a stored evaluation as YARN's REST API",
		Long: "Serve one moment of a stored evaluation at /ws/v1/cluster, as a ResourceManager would.\n" +
			"Use it for scripts and dashboards that take only a host and a port.",
		Example: "  fairground view 0190f3c2-... --at 10m --server http://127.0.0.1:8080",
		Args:    oneArg("evaluation, by its ID"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if runsOn.server == "" {
				return usageError(cmd, errors.New("name the server that has the evaluation with --server"))
			}
			remote, err := runsOn.client()
			if err != nil {
				return err
			}
			host, _, _ := net.SplitHostPort(address)
			if !api.IsLoopback(host) {
				return errors.New("view asks for no token, so it listens on loopback only, as in --listen 127.0.0.1:8088")
			}
			moment, err := remote.Moment(cmd.Context(), args[0], at)
			if err != nil {
				return err
			}
			listener, err := listen(address)
			if err != nil {
				return err
			}
			defer listener.Close()
			if err := answer(cmd, fmt.Sprintf("The ResourceManager is at http://%s/\n", listener.Addr())); err != nil {
				return err
			}
			return api.Serve(cmd.Context(), listener, resourceManager(moment, remote.Authorize))
		},
	}
	runsOn.addServerFlags(cmd)
	cmd.Flags().StringVar(&at, "at", "end", "the virtual `time` to show, such as 10m")
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:8088", "the loopback `address` to listen on")
	return cmd
}

// resourceManager forwards requests for the REST views to a moment's address on the server. It forwards no others.
func resourceManager(moment *url.URL, authorize func(http.Header)) http.Handler {
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(moment)
		authorize(r.Out.Header)
	}}
	routes := http.NewServeMux()
	routes.Handle("GET /ws/v1/cluster", proxy)
	routes.Handle("GET /ws/v1/cluster/", proxy)
	// Clients ask for the web page, to tell the active ResourceManager from a standby.
	routes.Handle("GET /cluster", http.RedirectHandler("/ws/v1/cluster/info", http.StatusFound))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !api.IsLoopback((&url.URL{Host: r.Host}).Hostname()) {
			http.Error(w, "use localhost or a loopback address as the host name", http.StatusForbidden)
			return
		}
		r.URL.RawPath = "" // an escaped slash or dot could lead out of the views
		routes.ServeHTTP(w, r)
	})
}
