package main

import (
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
	"github.com/pippa-runtime/pippa/messages"
)

func TestOpenAIsOwnLibraryIsADoorway(t *testing.T) {
	t.Parallel()
	node, modules := testenv.Program(t, "node"), testenv.NodeModules(t, "openai")
	model := modeltest.New(t, func(request modeltest.Request) modeltest.Reply {
		said := lastLine(request)
		if said == "Break" {
			return modeltest.Reply{Status: http.StatusUnauthorized, Text: "no such key"}
		}
		return modeltest.Reply{Text: "Heard " + said, ChunkRunes: 3, Tokens: messages.Tokens{Input: 700, Output: 9}}
	})
	in := newInstall(t, model.Config()).serve()
	speaks := strings.TrimSpace(in.run("key", "create", "phone", "--role", "app", "--speaks-for-owner"))
	mute := strings.TrimSpace(in.run("key", "create", "tidings", "--role", "app"))

	for _, key := range []string{in.owner.Key, speaks} {
		script := exec.CommandContext(t.Context(), node, "testdata/chatclient.cjs", in.owner.URL+"/v1", key, mute)
		script.Env = []string{"HOME=" + t.TempDir(), "NODE_PATH=" + modules}
		printed, err := script.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, printed)
		}
		wantContains(t, string(printed), "models: pippa pippa-plain\n", "whole: Heard First stop\n", "streamed: stop Heard Second\n",
			"usage: 700 9 709\n", "plain: Heard A title\n", `unknown: NotFoundError: 404 there is no model "gpt"`, "no such key",
			"wrong key: PermissionDeniedError: 403 this key cannot speak for the owner")
	}
	kept := in.run("export")
	wantContains(t, kept, "Heard First", "Heard Second")
	for _, text := range []string{"A client's prompt", "An old copy", "A title", "Lost"} {
		if strings.Contains(kept, text) {
			t.Errorf("%q was stored", text)
		}
	}
	if plain := model.Requests()[2]; len(plain.Tools) > 0 || strings.Contains(string(plain.Body), "First") {
		t.Errorf("the plain model was given more than the request: %s", plain.Body)
	}
}
