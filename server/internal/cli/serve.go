package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/fairground-sim/fairground/build/assets"
	"github.com/fairground-sim/fairground/server/internal/api"
	"github.com/fairground-sim/fairground/server/internal/store"
)

func serveCommand() *cobra.Command {
	var (
		h         hosting
		data      string
		retention time.Duration
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the page and the HTTP API",
		Long: "Serve the page and the HTTP API, and run stored evaluations.\n\n" +
			"Evaluations are kept in SQLite, in the folder of --data. To share them with workers\n" +
			"on other machines, keep them in PostgreSQL with --database.",
		Example: "  fairground serve\n  FAIRGROUND_TOKEN=... fairground serve --listen :8080 --database postgres://db/fairground --retention 30d",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			site, err := assets.Site()
			if err != nil {
				return err
			}
			open := h.openPostgres
			if h.databaseURL() == "" || data != "" {
				open = func(ctx context.Context) (*store.Store, error) { return h.openFolder(ctx, data) }
			}
			return h.host(cmd, open, func(ctx context.Context, group *errgroup.Group, p *process) error {
				p.api.Site = site
				handler, err := api.New(p.api)
				if err != nil {
					return err
				}
				if retention > 0 {
					group.Go(func() error { p.pool.Expire(ctx, retention); return nil })
				}
				group.Go(func() error { return api.Serve(ctx, p.listener, handler) })
				return answer(cmd, fmt.Sprintf("Fairground is at http://%s/\n", p.listener.Addr()))
			})
		},
	}
	h.addFlags(cmd, 0)
	flags, limits := cmd.Flags(), &h.limits
	flags.StringVar(&h.listen, "listen", "127.0.0.1:8080",
		"the `address` to listen on; one that is not loopback needs --token; port 0 picks a free port")
	flags.StringVar(&data, "data", "", "the `folder` for SQLite (default: fairground in the user's configuration folder)")
	flags.Var(durationFlag{&retention}, "retention",
		"delete evaluations and sweeps this long after they end, such as 30d (default: never)")
	flags.Var(countFlag{&limits.BodyMiB, 1, 1024}, "max-body", "the largest request, in `MiB`")
	flags.Var(countFlag{&limits.Running, 1, 1024}, "max-running", "how many requests may simulate at once, besides the workers")
	flags.Var(countFlag{&limits.Waiting, 0, 10_000}, "max-waiting", "how many more such requests may wait")
	flags.Var(countFlag{&limits.Queued, 1, 1_000_000}, "max-queued", "how many stored evaluations may wait")
	flags.Var(countFlag{&limits.Rate, 0, 1_000_000}, "max-rate",
		"how many requests one address may send each second; 0 means no limit")
	markExclusive(cmd, "data", "database")
	return cmd
}

// openFolder opens the SQLite database in dir or, if that is empty, in the default folder.
func (h *hosting) openFolder(ctx context.Context, dir string) (*store.Store, error) {
	if h.workers == 0 {
		return nil, errors.New("with --workers 0 nothing would run; only with --database can other processes do the work")
	}
	if dir == "" {
		home, err := os.UserConfigDir()
		if err != nil {
			return nil, fmt.Errorf("%w; name a folder with --data", err)
		}
		dir = filepath.Join(home, "fairground")
	}
	opened, err := store.OpenFolder(ctx, dir, h.storeOptions)
	if errors.Is(err, store.ErrLocked) {
		return nil, fmt.Errorf("%w; stop that server, or give this one a folder of its own with --data", err)
	}
	if err != nil {
		return nil, err
	}
	h.log.Info("evaluations are kept in SQLite", "folder", dir)
	return opened, nil
}

func workerCommand() *cobra.Command {
	var h hosting
	cmd := &cobra.Command{
		Use:     "worker --database URL",
		Short:   "Run the evaluations that a server has queued in PostgreSQL",
		Example: "  fairground worker --database postgres://db/fairground",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if h.databaseURL() == "" {
				return usageError(cmd, errors.New("name the server's database with --database"))
			}
			return h.host(cmd, h.openPostgres, func(ctx context.Context, group *errgroup.Group, p *process) error {
				if p.listener == nil {
					return answer(cmd, "The worker has started.\n")
				}
				group.Go(func() error { return api.Serve(ctx, p.listener, api.NewStatus(p.api)) })
				return answer(cmd, fmt.Sprintf("The worker's health and metrics are at http://%s/\n", p.listener.Addr()))
			})
		},
	}
	h.addFlags(cmd, 1)
	cmd.Flags().StringVar(&h.listen, "listen", "", "serve /healthz, /readyz and /metrics at this `address`")
	return cmd
}

func (h *hosting) databaseURL() string { return cmp.Or(h.database, os.Getenv(databaseVariable)) }

func (h *hosting) openPostgres(ctx context.Context) (*store.Store, error) {
	return store.OpenPostgres(ctx, h.databaseURL(), h.storeOptions)
}
