# Untested: this image has not been built. docs/reference/hosting.md says how to run it.
FROM node:22-bookworm AS build
COPY --from=golang:1.26-bookworm /usr/local/go /usr/local/go
ENV PATH=/usr/local/go/bin:$PATH CGO_ENABLED=0
WORKDIR /src
COPY . .
RUN make install DESTDIR=/image && mkdir /image/data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /image/usr/local/bin/fairground /usr/local/bin/
COPY --from=build --chown=65532:65532 /image/data /data
USER 65532:65532
# The database and the compiled core both outlive the container.
ENV XDG_CONFIG_HOME=/data XDG_CACHE_HOME=/data/cache TMPDIR=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/fairground"]
CMD ["serve", "--listen", ":8080"]
