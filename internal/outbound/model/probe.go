package model

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	// probeTimeout allows for a local server that must first load its model.
	probeTimeout = time.Minute
	probeTool    = "ping"
	// manyTools is a count that every known server takes.
	manyTools = 64
)

// Probed is what one small call showed of a model.
type Probed struct {
	CalledTool bool
	Limits     messages.ModelLimits
}

// Probe asks the model to call a tool, which nothing then runs. If turns offer
// many tools, the request is padded with empty ones to that count, to see whether
// the server takes them. The error says what to do.
func (c *Client) Probe(ctx context.Context, model messages.Model, tools int) (Probed, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	noArguments := json.RawMessage(`{"type":"object","properties":{}}`)
	request := messages.ModelRequest{
		Model: model, System: "This is a connection test.", MaxTokens: min(512, max(model.ContextTokens/4, 1)), Purpose: messages.ForAnswer,
		Messages: []messages.ModelMessage{{Speaker: messages.SpeakerUser, Text: "Call the " + probeTool + " tool."}},
		Tools:    []messages.ToolSpec{{Name: probeTool, Description: "Shows that tools work.", Parameters: noArguments}},
	}
	for tools > manyTools && len(request.Tools) < tools {
		request.Tools = append(request.Tools, messages.ToolSpec{Name: fmt.Sprint("t", len(request.Tools)), Parameters: noArguments})
	}
	reply := c.Call(ctx, request)
	probed := Probed{CalledTool: len(reply.Calls) > 0, Limits: reply.Limits}
	// A model that reasons past so small a limit has still answered.
	if reply.Err == nil || strings.HasSuffix(reply.Err.Message, string(errTokenLimit)) {
		return probed, nil
	}
	if reply.Err.Kind == messages.ModelRefused {
		reply.Err.Message += c.otherModels(ctx, model)
	}
	return probed, reply.Err
}

// otherModels names some of the server's models, if it lists any and this one is not among them.
func (c *Client) otherModels(ctx context.Context, model messages.Model) string {
	var list struct{ Data []struct{ ID string } }
	speaks, err := dialectOf(model, quirks{})
	if err != nil || c.fetch(ctx, model, speaks, speaks.paths().models, nil, &list) != nil || len(list.Data) == 0 {
		return ""
	}
	var names []string
	for _, entry := range list.Data {
		if strings.Contains(entry.ID, model.Name) {
			return ""
		}
		names = append(names, entry.ID)
	}
	return ". The server lists: " + oneLine(strings.Join(names[:min(len(names), 8)], ", "))
}

// fetch reads an endpoint that answers with one JSON value.
func (c *Client) fetch(ctx context.Context, model messages.Model, speaks dialect, path string, body []byte, into any) error {
	response, err := c.open(ctx, model, speaks, path, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(response.Body).Decode(into)
}
