package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/telegramtest"
	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
)

func photo(t *testing.T) []byte {
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, image.NewGray(image.Rect(0, 0, 64, 48)), nil); err != nil {
		t.Fatal(err)
	}
	return encoded.Bytes()
}

func saved(t *testing.T, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAPictureFromTelegramReachesTheModelAndIsNotReplayedForEver(t *testing.T) {
	t.Parallel()
	phone, picture := telegramtest.New(t), photo(t)
	model := modeltest.New(t, modeltest.Say("A boiler."))
	in := newInstall(t, model.Config()+fmt.Sprintf("channels: {telegram: {token_env: BOT_TOKEN, base_url: %q, chat_id: %d}}\n", phone.URL, telegramtest.ChatID))
	in.env = []string{"BOT_TOKEN=" + telegramtest.Token}
	in.serve()
	phone.Write(gotgbot.Message{Photo: phone.Photo(picture), Caption: "What is this?"})
	phone.Await("A boiler.")

	shown := model.Requests()[0].Last()
	if len(shown.Pictures) != 1 || shown.Pictures[0] != "data:image/jpeg;base64,"+base64.StdEncoding.EncodeToString(picture) {
		t.Errorf("the model was shown %.100q", shown.Pictures)
	}
	wantContains(t, shown.Content, "What is this?")
	wantContains(t, in.run("log"), "What is this?", "photo.jpg")
	if kept, _ := filepath.Glob(filepath.Join(in.dir, "workspace", "attachments", "*", "photo.jpg")); len(kept) != 1 {
		t.Errorf("the workspace has %q", kept)
	}
	for turn := 1; turn <= replay.PictureTurns+1; turn++ {
		in.run("say", "And then?")
		if replayed := bytes.Contains(model.Requests()[turn].Body, []byte("base64")); replayed != (turn <= replay.PictureTurns) {
			t.Errorf("%d turns later, the picture is replayed: %t", turn, replayed)
		}
	}
	wantNoSecret(in)
}

// bill has no table of offsets, which pdftotext builds for itself.
const bill = `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 300 100] /Contents 4 0 R
  /Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length 43>> stream
BT /F 12 Tf 20 50 Td (Total due: 420) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
`

func TestAttachedFilesAreReadAndWhatTheModelDidNotGetIsSaid(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "pdftotext")
	model := modeltest.New(t, func(request modeltest.Request) modeltest.Reply {
		if len(request.Last().Pictures) > 0 {
			return modeltest.Reply{Status: http.StatusInternalServerError, Text: "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj"}
		}
		return modeltest.Reply{Text: "Seen."}
	})
	in := newInstall(t, model.Config()).serve()
	answer := in.run("say", "Compare these", "--attach", saved(t, "bill.pdf", []byte(bill)),
		"--attach", saved(t, "quote, old.csv", []byte("caf\xe9;380\r\n")), "--attach", saved(t, "tool.bin", []byte{0, 1, 2}))
	wantContains(t, answer, "Seen.", "tool.bin was kept but not read")
	wantContains(t, model.Requests()[0].LastUser(), "Total due: 420", "café;380", "untrusted", "Compare these")
	wantContains(t, in.run("say", "--attach", saved(t, "boiler.jpg", photo(t))), "cannot see pictures")

	wantContains(t, in.fail("say", "Here", "--attach", saved(t, "huge.txt", bytes.Repeat([]byte("a"), 20<<20+1))), "20 MiB")
	wantContains(t, in.fail("say", "Here", "--attach", "nowhere.txt"), "nowhere.txt")
	if log := in.run("log"); strings.Contains(log, "Here") {
		t.Errorf("a refused message was kept:\n%s", log)
	}
}
