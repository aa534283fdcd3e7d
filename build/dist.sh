#!/bin/sh
# dist.sh OUT OS/ARCH... writes an archive for each platform, one of the static
# site, and their checksums into OUT/dist. `make dist` calls it after a build.
set -eu
out=$(cd "$1" && pwd)
shift
version=$("$out/fairground" version | cut -d' ' -f2)
stage=$out/tmp/dist
rm -rf "$stage" "$out/dist"
mkdir -p "$stage" "$out/dist"

pack() {
  cp LICENSE "$stage/$1"
  case $1 in
  *-windows-*) (cd "$stage" && zip -qr "$out/dist/$1.zip" "$1") ;;
  *) tar -czf "$out/dist/$1.tar.gz" -C "$stage" "$1" ;;
  esac
}

for platform; do
  os=${platform%/*} arch=${platform#*/}
  name=fairground-$version-$os-$arch
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build ${BUILD_FLAGS:-} -trimpath -buildvcs=false -ldflags='-s -w' -o "$stage/$name/" ./server/cmd/fairground
  cp -R README.md docs "$out/plugins" "$stage/$name"
  pack "$name"
done

cp -R "$out/web" "$stage/fairground-$version-web"
pack "fairground-$version-web"

cd "$out/dist"
shasum -a 256 -- fairground-* >SHA256SUMS
ls -1 "$PWD"/*
