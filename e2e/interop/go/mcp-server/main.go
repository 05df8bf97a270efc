// An MCP server on the official Go SDK. With a port it serves HTTP on loopback, and otherwise standard input and output.
package main

import (
	"context"
	"errors"
	"log"
	"net/http"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type order struct {
	ID   int     `json:"id"`
	Note *string `json:"note,omitempty"`
}

type fullOrder struct {
	ID   int     `json:"id"`
	Note *string `json:"note"`
}

type request = *mcp.CallToolRequest
type result = *mcp.CallToolResult

func main() {
	// Small pages, so that the list of tools needs cursors.
	server := mcp.NewServer(&mcp.Implementation{Name: "go", Version: "1"}, &mcp.ServerOptions{PageSize: 2})
	mcp.AddTool(server, &mcp.Tool{Name: "order"}, func(_ context.Context, _ request, in order) (result, fullOrder, error) {
		return nil, fullOrder(in), nil
	})
	mcp.AddTool(server, &mcp.Tool{Name: "rows"}, func(context.Context, request, struct{}) (result, any, error) {
		rows := []mcp.Content{&mcp.TextContent{Text: `{"n":1}`}, &mcp.TextContent{Text: `{"n":2}`}}
		return &mcp.CallToolResult{Content: rows}, nil, nil
	})
	mcp.AddTool(server, &mcp.Tool{Name: "fail"}, func(context.Context, request, struct{}) (result, any, error) {
		return nil, nil, errors.New("Out of stock")
	})
	mcp.AddTool(server, &mcp.Tool{Name: "count"}, func(ctx context.Context, call request, _ struct{}) (result, any, error) {
		half := &mcp.ProgressNotificationParams{ProgressToken: call.Params.GetProgressToken(), Progress: 1, Total: 2, Message: "Half"}
		return nil, map[string]bool{"counted": true}, call.Session.NotifyProgress(ctx, half)
	})
	mcp.AddTool(server, &mcp.Tool{Name: "greet"}, func(_ context.Context, call request, _ struct{}) (result, any, error) {
		if answer, ok := call.Params.InputResponses["who"].(*mcp.ElicitResult); ok {
			return nil, map[string]any{"hello": answer.Content["name"]}, nil
		}
		schema := map[string]any{"type": "object", "properties": map[string]any{"name": map[string]any{"type": "string"}}}
		question := &mcp.ElicitParams{Message: "Who?", RequestedSchema: schema}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"who": question}}, nil, nil
	})

	if len(os.Args) == 1 {
		log.Fatal(server.Run(context.Background(), &mcp.StdioTransport{}))
	}
	serve := func(*http.Request) *mcp.Server { return server }
	http.Handle("/session", mcp.NewStreamableHTTPHandler(serve, nil))
	http.Handle("/stateless", mcp.NewStreamableHTTPHandler(serve, &mcp.StreamableHTTPOptions{Stateless: true}))
	http.Handle("/sse", mcp.NewSSEHandler(serve, nil))
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Args[1], nil))
}
