package server

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms/reason"
)

// httpScope is what a tool call needs of the HTTP request that it came in. The SDK
// passes on a context's values, but on older protocol revisions not its cancellation.
type httpScope struct {
	request tools.Request
	ctx     context.Context //nolint:containedctx // it passes the cancellation through the SDK
	server  *mcp.Server
}

type httpScopeKey struct{}

func httpScopeOf(ctx context.Context) *httpScope {
	found, _ := ctx.Value(httpScopeKey{}).(*httpScope)
	return found
}

// mcpHandlers returns the handlers of streamable HTTP and of the older HTTP+SSE.
func (s *Server) mcpHandlers() (streamable, legacy http.Handler) {
	servers := map[string]func() *mcp.Server{}
	for _, toolsets := range [][]string{{tools.ToolsetBoard}, {tools.ToolsetTasks}, {tools.ToolsetBoard, tools.ToolsetTasks}} {
		servers[strings.Join(toolsets, ",")] = sync.OnceValue(func() *mcp.Server {
			server := NewMCP(ToolsOf(toolsets, s.runTool))
			server.AddReceivingMiddleware(s.recoverMethod)
			return server
		})
	}
	withScope := func(next http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			toolsets, err := ParseToolsets(r.URL.Query().Get("toolsets"))
			if err != nil {
				refuse(w, err)
				return
			}
			w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold progress back
			getServer := servers[strings.Join(toolsets, ",")]
			scope := &httpScope{request: s.requestOf(r), ctx: r.Context(), server: getServer()}
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), httpScopeKey{}, scope)))
		}
	}
	serverFor := func(r *http.Request) *mcp.Server { return httpScopeOf(r.Context()).server }
	// The guard does the SDK's Host check and size limit, for every route and behind proxies too.
	limit := int64(s.Config.RequestBytes)
	streamable = mcp.NewStreamableHTTPHandler(serverFor, &mcp.StreamableHTTPOptions{
		Stateless: true, DisableLocalhostProtection: true, MaxRequestBodyBytes: limit, StreamKeepAlive: progressEvery,
	})
	legacy = mcp.NewSSEHandler(serverFor, &mcp.SSEOptions{DisableLocalhostProtection: true, MaxRequestBodyBytes: limit})
	return withScope(streamable), s.limitStreams(withScope(keepAlive(legacy)))
}

// limitStreams refuses a new SSE stream while open_waits of them are open.
func (s *Server) limitStreams(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			open := s.streams.Add(1)
			defer s.streams.Add(-1)
			if most := s.Config.Store.Limits.OpenWaits; open > int64(most) {
				refuse(w, reason.TooManyStreams.Refuse(reason.Facts{Limit: most}))
				return
			}
		}
		next.ServeHTTP(w, r)
	}
}

func (s *Server) runTool(ctx context.Context, call *mcp.CallToolRequest, waiting func()) (string, error) {
	scope := httpScopeOf(ctx)
	// The call's context derives from the HTTP request's, so a closed connection cancels it at once.
	joined, cancel := context.WithCancel(scope.ctx)
	defer cancel()
	stopWatching := context.AfterFunc(ctx, cancel)
	defer stopWatching()
	request := scope.request
	request.Operation = call.Params.Name
	request.Arguments = call.Params.Arguments
	request.Waiting = waiting
	result, err := s.call(joined, request) //nolint:contextcheck // joined ends with both
	if err != nil {
		return "", err
	}
	return result.Text, nil
}

// recoverMethod turns a panic into an error. The guard cannot do that, because
// the SDK runs each method on a goroutine of its own.
func (s *Server) recoverMethod(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				s.logPanic(cause)
				result = nil
				err = errors.New("the server hit a fault of its own, which it has logged")
			}
		}()
		return next(ctx, method, request)
	}
}
