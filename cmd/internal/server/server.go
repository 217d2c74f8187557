// Package server puts the table of operations on HTTP: MCP, the JSON API and the web pages.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"runtime/debug"
	"sync/atomic"
	"time"

	"whiteboard/cmd/internal/config"
	"whiteboard/cmd/internal/neterror"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/web"
	"whiteboard/rooms"
)

// version is set by the release script.
var version string

// Version returns the program's version.
func Version() string {
	if version != "" {
		return version
	}
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" || info.Main.Version == "(devel)" {
		return "dev"
	}
	return info.Main.Version
}

// Server is a running whiteboard: a store, and the HTTP handlers that call it.
type Server struct {
	// Config has the port that was really opened, and the data folder's full path.
	Config config.Config

	log      *slog.Logger
	store    *rooms.Store
	table    *tools.Table
	password *password
	listener net.Listener
	http     *http.Server
	// endStreams cancels every request that is still open.
	endStreams context.CancelFunc
	calls      atomic.Int64 // the calls that are running
	streams    atomic.Int64 // the open streams of /sse
}

// Start opens the data folder and the port. Its error is one line for the user.
func Start(ctx context.Context, settings config.Config, log *slog.Logger) (*Server, error) {
	s := &Server{Config: settings, log: log, password: newPassword(settings.OperatorPasswordHash)}
	dataPath, err := filepath.Abs(settings.Store.Path)
	if err != nil {
		return nil, err
	}
	s.Config.Store.Path = dataPath
	s.http = &http.Server{
		ReadHeaderTimeout: clientPatience, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelDebug),
	}
	if settings.TLSCert != "" {
		certificate, err := tls.LoadX509KeyPair(settings.TLSCert, settings.TLSKey)
		if err != nil {
			return nil, fmt.Errorf("cannot load the TLS certificate: %w", err)
		}
		s.http.TLSConfig = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	}
	s.Config.Store.Log = log
	s.store, err = rooms.Open(s.Config.Store)
	if err != nil {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		return nil, fmt.Errorf("cannot use the data folder %s: %w; choose another with --data", s.Config.Store.Path, err)
	}
	if err := s.listen(ctx); err != nil {
		_ = s.store.Close()
		return nil, err
	}
	base, cancel := context.WithCancel(context.WithoutCancel(ctx))
	s.endStreams = cancel
	s.http.BaseContext = func(net.Listener) context.Context { return base }
	s.http.Handler = s.routes()
	return s, nil
}

func (s *Server) listen(ctx context.Context) (err error) {
	s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", s.Config.Address())
	if errors.Is(err, neterror.AddressInUse) {
		return fmt.Errorf("port %d is already in use; stop what listens there, or choose another with --port", s.Config.Port)
	}
	if err != nil {
		return fmt.Errorf("cannot listen on %s: %w", s.Config.Address(), err)
	}
	if address, ok := s.listener.Addr().(*net.TCPAddr); ok {
		s.Config.Port = address.Port
	}
	return nil
}

func (s *Server) routes() http.Handler {
	sender := s.startNotifying()
	metrics := newMetricsHandler(s.store, sender)
	s.table = &tools.Table{Store: s.store, Log: s.log, CreateKey: s.Config.CreateKey, Secrets: s.Config.Secrets, Observe: metrics.observe}
	if sender != nil {
		s.table.SendTrial = sender.SendTrial
	}
	operatorKey, _ := rooms.ReadOperatorKey(s.Config.Store.Path) // without it, sign-ins last until a restart
	mux := http.NewServeMux()
	streamable, legacy := s.mcpHandlers()
	mux.Handle("/mcp", streamable)
	mux.Handle("/mcp/{$}", streamable)
	mux.Handle("/sse", legacy)
	mux.HandleFunc("/api/", s.serveAPI)
	mux.HandleFunc("GET /health", s.health)
	mux.Handle("GET /metrics", metrics)
	mux.Handle("/", web.New(web.Options{
		Table: s.table, Log: s.log, Secret: operatorKey, PasswordHash: s.Config.OperatorPasswordHash,
		CheckPassword: s.password.check, BaseURL: s.baseURL,
	}))
	return s.guard(mux)
}

// Exposed reports whether tokens can reach the server over a network unencrypted.
func (s *Server) Exposed() bool {
	address, ok := s.listener.Addr().(*net.TCPAddr)
	return ok && !address.IP.IsLoopback() && s.Config.TLSCert == ""
}

// Run serves until ctx ends. It then answers every wait, and releases the port and the folder.
func (s *Server) Run(ctx context.Context) (err error) {
	failed := make(chan error, 1)
	go func() {
		if s.Config.TLSCert != "" {
			failed <- s.http.ServeTLS(s.listener, "", "")
		} else {
			failed <- s.http.Serve(s.listener)
		}
	}()
	select {
	case <-ctx.Done():
	case err = <-failed:
	}
	s.shutDown(context.WithoutCancel(ctx))
	return errors.Join(err, s.store.Close())
}

func (s *Server) shutDown(ctx context.Context) {
	const (
		flushTime = 200 * time.Millisecond
		timeLimit = 8 * time.Second
	)
	s.store.Drain()
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	go func() {
		// Streams never end by themselves. They are cut once the last result has had time to leave.
		defer s.endStreams()
		for busy := true; busy && ctx.Err() == nil; {
			busy = s.calls.Load() > 0
			select {
			case <-time.After(flushTime):
			case <-ctx.Done():
			}
		}
	}()
	if err := s.http.Shutdown(ctx); err != nil {
		_ = s.http.Close()
	}
	for s.calls.Load() > 0 && ctx.Err() == nil { // a call outlives a client that has gone
		time.Sleep(time.Millisecond)
	}
}

// call runs an operation, and counts it so that a shutdown can wait for it.
func (s *Server) call(ctx context.Context, request tools.Request) (*tools.Result, error) {
	s.calls.Add(1)
	defer s.calls.Add(-1)
	return s.table.Call(ctx, request)
}
