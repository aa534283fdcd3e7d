package cli

import (
	"fmt"
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"github.com/fairground-sim/fairground/build/assets"
	"github.com/fairground-sim/fairground/server/internal/api"
	"github.com/fairground-sim/fairground/server/internal/engine"
)

func serveCommand() *cobra.Command {
	var (
		address string
		kind    = engine.WasmKind
		limits  engine.Limits
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the page and the HTTP API",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			site, err := assets.Site()
			if err != nil {
				return err
			}
			listener, err := net.Listen("tcp", address)
			if err != nil {
				return fmt.Errorf("%w; choose another address with --listen", err)
			}
			defer listener.Close()
			log := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
				log.Warn("the server asks for no credentials: anyone who can reach this address can run simulations")
			}
			handler, err := api.New(api.Config{Engine: kind.OpenWith(limits), Site: site, Limits: api.DefaultLimits(), Log: log})
			if err != nil {
				return err
			}
			if err := answer(cmd, fmt.Sprintf("Fairground is at http://%s/\n", listener.Addr())); err != nil {
				return err
			}
			return api.Serve(cmd.Context(), listener, handler)
		},
	}
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:8080", "the `address` to listen on; port 0 picks a free one")
	cmd.Flags().Var(&kind, "engine", "where the API's runs happen; native is faster, but has no memory limit")
	addPluginLimitFlags(cmd, &limits.Plugins)
	return cmd
}
