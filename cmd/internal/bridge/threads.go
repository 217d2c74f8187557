package bridge

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/server"
	"whiteboard/rooms/reason"
)

// threadAgent returns the agent that a call's metadata names. Codex's windows and sub-agents share
// one bridge, and name their thread with each call. The agent's ID is the one that the hooks give it.
func threadAgent(meta mcp.Meta) (agent client.Agent, isNamed bool) {
	thread, _ := meta["threadId"].(string)
	session, _ := meta["sessionId"].(string)
	agent = client.Agent{ID: thread, Client: os.Getpid()}
	if session != "" && session != thread {
		agent.ID = session + "/" + thread
	}
	return agent, thread != ""
}

// forEachThread makes a tool act as the thread that calls it. If a call names none, it acts as the bridge.
func (b bridge) forEachThread(tool server.Tool, options Options) server.Tool {
	runAsBridge := tool.Run
	tool.Run = func(ctx context.Context, request *mcp.CallToolRequest, waiting func()) (string, error) {
		agent, isThread := threadAgent(request.Params.Meta)
		if !isThread {
			return runAsBridge(ctx, request, waiting)
		}
		seat := *b.Seat
		seat.Agent = agent
		seat.Resumes = false // a window must not become the member that another has just left
		thread := bridge{&seat}
		own := thread.tools(options)
		index := slices.IndexFunc(own, func(other server.Tool) bool { return other.Name == tool.Name })
		text, err := own[index].Run(ctx, request, waiting)
		return text, thread.withVacancies(ctx, err)
	}
	return tool
}

// withVacancies adds, to the refusal of a call that has no token, the aliases that its caller could take up.
func (b bridge) withVacancies(ctx context.Context, err error) error {
	if reason.Of(err) != reason.TokenNeeded || b.Agent.IsSubagent() {
		return err
	}
	for _, offer := range b.OfferVacancies(ctx) {
		err = fmt.Errorf("%w %s", err, offer)
	}
	return err
}
