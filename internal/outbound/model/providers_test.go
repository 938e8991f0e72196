package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/providertest"
	"github.com/pippa-runtime/pippa/messages"
)

func TestASchemaIsSentOrDroppedOnEveryProvider(t *testing.T) {
	t.Parallel()
	for _, provider := range providertest.All {
		request := hello(providertest.Start(t, provider).Model())
		request.Schema = json.RawMessage(`{"type":"object","properties":{"summary":{"type":"string","minLength":1,"maxLength":160}}}`)
		reply := quietClient().Call(t.Context(), request)
		if refusesSchemas := provider.Name == "deepseek"; reply.Err != nil || refusesSchemas == (reply.Text == providertest.Receipt) {
			t.Errorf("%s answered %q, with the error %v", provider.Name, reply.Text, reply.Err)
		}
	}
}

func TestTooManyToolsAreCut(t *testing.T) {
	t.Parallel()
	for _, provider := range []providertest.Provider{providertest.OpenAI, providertest.OpenAIChat} {
		probed, err := quietClient().Probe(t.Context(), providertest.Start(t, provider).Model(), 200)
		if err != nil || probed.Limits.MaxTools != providertest.MaxTools {
			t.Errorf("%s: got %+v and %v", provider.Name, probed, err)
		}
	}
}

func TestALessonThatDidNotHelpIsForgotten(t *testing.T) {
	t.Parallel()
	client, model := quietClient(), serve(t, messages.OpenAI, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "the proxy does not support tools, or anything else", http.StatusBadRequest)
	})
	_, err := client.Probe(t.Context(), model, 1)
	if err == nil || client.Limits(model).NoTools {
		t.Errorf("got %v, and learnt %+v", err, client.Limits(model))
	}
}

func TestAzureGetsItsQueryAndItsHeader(t *testing.T) {
	t.Setenv("TEST_MODEL_KEY", "the-key")
	model := serve(t, messages.OpenAI, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, content(r.RequestURI+" "+r.Header.Get("Api-Key"))+done)
	})
	model.BaseURL, model.APIKeyEnv = model.BaseURL+"/chat/completions?api-version=1", "TEST_MODEL_KEY"
	wantAnswer(t, quietClient().Call(t.Context(), hello(model)), "/v1/chat/completions?api-version=1 the-key")
}
