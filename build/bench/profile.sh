#!/bin/sh
# profile.sh rewrites core.pgo, by which the compiler inlines the core's hot calls. `make profile` calls it.
set -eu
out=build/out/bench
rm -f "$out"/*.prof
go run ./build/bench --engines native --only 'busy|preempt|day' --profile "$out" "$@"
go tool pprof -proto "$out"/*.prof >"$out/merged"
# Past its header, the file has three lines for each call: caller, callee, and line and weight.
go tool preprofile -i "$out/merged" |
  awk 'NR == 1 { print; next } { call = call $0 "\n" } NR % 3 == 1 { if (call ~ /^[^\n]*\/core\/internal\//) printf "%s", call; call = "" }' >build/bench/core.pgo
