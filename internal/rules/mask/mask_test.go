package mask

import (
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

func known() Mask {
	values := map[string]string{"SHORT": "hunter2", "LONG": "hunter2-and-more", "PORT": "8080", "ODD": "a \"quoted\" one\nsecond line"}
	return Of(&messages.Settings{FileSecrets: []string{"SHORT", "PORT"}, SecretEnv: []string{"LONG"}}, func(name string) string { return values[name] }, "ODD")
}

func TestEachFormOfASecretIsMaskedWhole(t *testing.T) {
	for text, want := range map[string]string{
		"hunter2-and-more, hunter2": "[LONG], [SHORT]",
		"port 8080":                 "port 8080",
		`{"v": "a \"quoted\" one"}`: `{"v": "[ODD]"}`,
		"?v=a+%22quoted%22+one":     "?v=[ODD]",
		"the second line":           "the [ODD]",
	} {
		if got := known().Text(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestOnlyFreeTextIsMaskedWithinAMessage(t *testing.T) {
	request := messages.ModelRequest{Turn: "hunter2", Messages: []messages.ModelMessage{{Text: "Use hunter2."}}}
	delivery := messages.DeliverHook{Body: []byte("hunter2"), IDs: []string{"hunter2"}}
	known().In(&request)
	known().In(&delivery)
	if request.Turn != "hunter2" || request.Messages[0].Text != "Use [SHORT]." || string(delivery.Body) != "[SHORT]" || delivery.IDs[0] != "hunter2" {
		t.Errorf("got %+v and %+v", request, &delivery)
	}
}
