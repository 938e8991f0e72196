package model

import (
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

// gif is a picture's first bytes, which are R0lGODlh in base64.
var gif = []messages.Picture{{Data: []byte("GIF89a")}}

func TestEachDialectCarriesAPictureAndItsCaption(t *testing.T) {
	t.Parallel()
	for api, want := range map[messages.ModelAPI]string{
		messages.OpenAI:    `[{"type":"image_url","image_url":{"url":"data:image/gif;base64,R0lGODlh"}},{"type":"text","text":"hi"}]`,
		messages.Responses: `[{"type":"input_image","image_url":"data:image/gif;base64,R0lGODlh","detail":"auto"},{"type":"input_text","text":"hi"}]`,
		messages.Anthropic: `[{"type":"image","source":{"type":"base64","media_type":"image/gif","data":"R0lGODlh"}},{"type":"text","text":"hi"`,
		messages.Ollama:    `"content":"hi","images":["R0lGODlh"]`,
	} {
		handler, bodies := recording("")
		request := hello(serve(t, api, handler))
		request.Messages[0].Pictures = gif
		quietClient().Call(t.Context(), request)
		wantContains(t, <-bodies, want)
	}
}
