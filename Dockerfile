ARG BUILDER=golang:1.26-alpine

FROM ${BUILDER} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd cmd
COPY rooms rooms
COPY sections sections
COPY storage storage
ARG VERSION=
RUN CGO_ENABLED=0 go build -trimpath -buildvcs=false \
      -ldflags "-s -w -X whiteboard/cmd/internal/server.version=${VERSION}" \
      -o /out/whiteboard ./cmd/whiteboard \
 && mkdir /out/data

FROM scratch
COPY --from=build /out/whiteboard /usr/local/bin/whiteboard
# Root certificates, to send notifications over HTTPS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /out/data /data
# The server starts as root only to become the owner of /data, so that whoever
# mounted that folder can read and edit its files.
ENV PATH=/usr/local/bin DATA_PATH=/data SERVER_HOST=0.0.0.0 RUN_AS_DATA_OWNER=true
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s --start-period=5s CMD ["whiteboard", "health"]
ENTRYPOINT ["whiteboard"]
CMD ["serve"]
