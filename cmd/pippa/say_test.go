package main

import (
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
)

func TestSayDisownsReasoningThatStreamedAsTheAnswer(t *testing.T) {
	t.Parallel()
	const disowned = "\n[The text above is not the answer.]\n"
	afterText := func(text string) modeltest.Reply {
		reply := modeltest.Call("status", "{}")
		reply.Text, reply.ChunkRunes = text, 1
		return reply
	}
	hello := modeltest.Reply{Text: "Hello. ", ChunkRunes: 1}
	for name, c := range map[string]struct {
		first modeltest.Reply
		want  string
	}{
		"before the answer":   {modeltest.Reply{Text: "Hello. Or not?</think>Hello.", ChunkRunes: 1}, "Hello. Or not?</thinkHello." + disowned + "Hello.\n"},
		"before a tool call":  {afterText("Hm.</think>"), "Hm.</think" + disowned + "Hello. \n"},
		"text, and then call": {afterText("One moment."), "One moment.\nHello. \n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := modeltest.New(t, modeltest.InOrder(c.first, hello))
			in := newInstall(t, "models: {default: {name: tiny, base_url: '"+server.Model().BaseURL+"'}}").serve()
			got, err := in.command("say", "hi").Output()
			if err != nil || string(got) != c.want {
				t.Errorf("got %q and the error %v, want %q", got, err, c.want)
			}
		})
	}
}

func TestErasingGoesUpAsManyRowsAsTheTextTook(t *testing.T) {
	t.Parallel()
	for text, up := range map[string]string{
		"0123456789":                  "",
		"0123456789a":                 "\x1b[1A",
		"0123456789\n\nb":             "\x1b[2A",
		"\tabc":                       "\x1b[1A",
		"让我想一想吧":                      "\x1b[1A",
		strings.Repeat("e\u0301", 10): "",
	} {
		if got := erasing(text, 10); got != "\r"+up+"\x1b[J" {
			t.Errorf("%q gives %q", text, got)
		}
	}
}
