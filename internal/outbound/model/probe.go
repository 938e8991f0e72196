package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const probeTimeout = 10 * time.Second

// Probe checks, without spending a token, that the model's server answers,
// takes the key and knows the model. Its error says what to do.
func (c *Client) Probe(ctx context.Context, model messages.Model) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	listed, err := c.listModels(ctx, model)
	if err == nil && !serves(listed, model.Name) {
		err = fmt.Errorf("its server does not list it; correct the name or fetch the model. The server lists: %s",
			strings.Join(listed[:min(len(listed), 8)], ", "))
	}
	if err != nil {
		return classify(model, err, false)
	}
	return nil
}

// serves allows for Ollama's tags, dated snapshots and Gemini's prefix. A
// server with one model, such as llama-server, answers under any name.
func serves(listed []string, name string) bool {
	alone := len(listed) == 1 && !strings.Contains(listed[0], ":")
	return alone || slices.ContainsFunc(listed, func(id string) bool {
		return id == name || id == name+":latest" || strings.HasPrefix(id, name+"-20") || id == "models/"+name
	})
}

func (c *Client) listModels(ctx context.Context, model messages.Model) ([]string, error) {
	address, header := strings.TrimRight(model.BaseURL, "/")+"/models", http.Header{}
	if key := apiKey(model); model.API == messages.Anthropic {
		address = anthropicRoot(model) + "v1/models?limit=1000"
		header.Set("Anthropic-Version", "2023-06-01")
		header.Set("X-Api-Key", key)
	} else if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := c.transport.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var list struct{ Data []struct{ ID string } }
	if json.NewDecoder(io.LimitReader(response.Body, maxEventBytes)).Decode(&list) != nil {
		return nil, errors.New("the server's answer is not a list of models; check base_url")
	}
	var listed []string
	for _, entry := range list.Data {
		listed = append(listed, entry.ID)
	}
	return listed, nil
}
