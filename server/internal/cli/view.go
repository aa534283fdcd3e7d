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
		where       place
		at, address string
	)
	cmd := &cobra.Command{
		Use:   "view ID --server URL",
		Short: "Stand in for a ResourceManager, at one moment of a stored evaluation",
		Long: "Serve YARN's REST views of one moment of a stored evaluation at /ws/v1/cluster, for\n" +
			"scripts and dashboards that take only a ResourceManager's host and port.",
		Example: "  fairground view 0190f3c2-... --at 10m --server http://127.0.0.1:8080",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			remote, err := where.client()
			if err != nil {
				return err
			}
			if host, _, _ := net.SplitHostPort(address); !api.IsLoopback(host) {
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
	where.addServerFlags(cmd)
	cmd.Flags().StringVar(&at, "at", "end", "the virtual `time` to show, such as 10m")
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:8088", "the loopback `address` to listen on")
	_ = cmd.MarkFlagRequired("server") // the flag exists
	return cmd
}

// resourceManager passes requests for the views, and no others, on to a moment's address.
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
			http.Error(w, "this address answers only to loopback's names", http.StatusForbidden)
			return
		}
		r.URL.RawPath = "" // an escaped slash or dot could lead out of the views
		routes.ServeHTTP(w, r)
	})
}
