package web_test

import (
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// attach chooses the file that a script's expression gives, or promises.
func (b *tab) attach(file string) {
	b.t.Helper()
	evaluate[bool](b, `Promise.resolve(%s).then((file) => {
		const picker = document.querySelector("[type=file]"), chosen = new DataTransfer();
		chosen.items.add(file);
		picker.files = chosen.files;
		picker.dispatchEvent(new Event("change"));
	}), true`, file)
	b.sees(".chosen", "×")
}

func TestAPictureFitsItsMessageAndAnEmptyFileIsRefused(t *testing.T) {
	t.Parallel()
	_, b := startWithModel(t, "", modeltest.Say("A wall."))
	b.attach(`new File([], "notes.txt")`)
	b.click(".composer", "Send")
	b.sees(".composer", "notes.txt is empty")
	b.click(".chosen", "notes.txt")

	b.attach(`new OffscreenCanvas(900, 900).getContext("2d").canvas.convertToBlob().then((blob) => new File([blob], "wall.png"))`)
	b.click(".composer", "Send")
	b.sees(".answer", "A wall.")
	b.until(`document.querySelector(".attached img").naturalWidth > 0`)
	if height := evaluate[int](b, `document.querySelector(".attached img").height`); height > 200 {
		t.Errorf("the picture is %d pixels high", height)
	}
	b.inspect("attached")
}

func TestAFileThatWasNeverHandedOverIsNoLink(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	batch := node.Store.Batch()
	persistence.AppendRow(batch, messages.Row{
		Conversation: "films", Seq: 1, Kind: messages.RowUser, Origin: messages.FromOwner,
		Attachments: &messages.Attachments{{Path: "holiday.mp4", Unread: "it is too large"}},
	})
	persistence.Conversations.Put(batch, messages.Conversation{ID: "films", Rows: 1})
	if err := batch.Commit(); err != nil {
		t.Fatal(err)
	}
	if got := get(t, node, "/c/films").body; strings.Contains(got, "/v1/holiday") || !strings.Contains(got, "holiday.mp4") || !strings.Contains(got, "it is too large") {
		t.Errorf("the file is shown as %s", got)
	}
}
