package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, cause string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), cause) {
		t.Errorf("got %v, want %q", err, cause)
	}
}

func acceptAny(string) error { return nil }

// liveSource is an open store with one key in it, whose config and workspace lie elsewhere.
func liveSource(t *testing.T) Source {
	t.Helper()
	data, elsewhere := t.TempDir(), t.TempDir()
	store, err := persistence.Open(filepath.Join(data, storeName), persistence.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	b := store.Batch()
	persistence.Keys.Put(b, messages.Key{Caller: messages.Caller{Name: "herald"}})
	source := Source{data, filepath.Join(elsewhere, "mine.yaml"), filepath.Join(elsewhere, "work"), store.Checkpoint}
	must(t, b.Commit(),
		os.MkdirAll(source.Workspace+"/drafts", 0o700),
		os.WriteFile(source.Workspace+"/drafts/run.sh", bytes.Repeat([]byte("x"), smallFile+5), 0o700),
		os.Symlink("drafts/run.sh", source.Workspace+"/latest"),
		os.WriteFile(source.Config, []byte("owner: Sam"), 0o600),
		os.WriteFile(data+"/owner.key", []byte("key"), 0o600),
		os.WriteFile(data+"/node.json", []byte("{}"), 0o600))
	return source
}

func packed(t *testing.T, source Source) []byte {
	t.Helper()
	var archive bytes.Buffer
	must(t, Write(&archive, source))
	return archive.Bytes()
}

func names(t *testing.T, dir string) string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var listed []string
	for _, entry := range entries {
		listed = append(listed, entry.Name())
	}
	return strings.Join(listed, " ")
}

func TestABackupComesBackWhole(t *testing.T) {
	source, restored := liveSource(t), filepath.Join(t.TempDir(), "new")
	must(t, Restore(bytes.NewReader(packed(t, source)), restored, acceptAny))
	if got := names(t, restored) + "|" + names(t, source.DataDir); got != "owner.key pippa.yaml store workspace|node.json owner.key store" {
		t.Errorf("restored and source hold %s", got)
	}
	script, err := os.Stat(restored + "/workspace/latest")
	must(t, err)
	if script.Size() != smallFile+5 || script.Mode() != 0o700 {
		t.Errorf("the script came back with size %d and mode %s", script.Size(), script.Mode())
	}
	store, err := persistence.Open(filepath.Join(restored, storeName), persistence.Options{})
	must(t, err)
	if !persistence.Keys.Has(store, "herald") {
		t.Error("the record is missing")
	}
	must(t, store.Close())
	refused(t, Restore(bytes.NewReader(packed(t, source)), restored, acceptAny), "never overwrites")
}

func TestACutOrDamagedArchiveRestoresNothing(t *testing.T) {
	whole, parent := packed(t, liveSource(t)), t.TempDir()
	flipped := bytes.Clone(whole)
	flipped[len(whole)-6] ^= 1
	for _, archive := range [][]byte{whole[:5], whole[:len(whole)/2], whole[:len(whole)-1], flipped} {
		refused(t, Restore(bytes.NewReader(archive), parent+"/new", acceptAny), "cut short or damaged")
	}
	refused(t, Restore(strings.NewReader("a letter to Sam"), parent+"/new", acceptAny), "not a Pippa backup")
	refused(t, Restore(bytes.NewReader(whole), parent+"/new", func(string) error { return errors.New("bad store") }), "bad store")
	if left := names(t, parent); left != "" {
		t.Errorf("left behind: %s", left)
	}
}

func TestUnsafeEntriesAreRefused(t *testing.T) {
	parent := t.TempDir()
	link := func(name string) tar.Header {
		return tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: parent}
	}
	for _, headers := range [][]tar.Header{
		{{Name: "../outside"}},
		{{Name: parent + "/outside"}},
		{{Name: "workspace/../../outside"}},
		{link("workspace/out"), {Name: "workspace/out/outside"}},
		{link("owner.key")},
		{link("store/000001.log")},
		{{Name: "workspace/hard", Typeflag: tar.TypeLink, Linkname: "store"}},
		{{Name: "workspace/pipe", Typeflag: tar.TypeFifo}},
	} {
		var archive bytes.Buffer
		zipped := gzip.NewWriter(&archive)
		p := packer{tar.NewWriter(zipped)}
		must(t, p.addText(markerName, format), p.WriteHeader(&tar.Header{Name: "store/"}), p.WriteHeader(&tar.Header{Name: "workspace/"}))
		for _, header := range headers {
			must(t, p.WriteHeader(&header))
		}
		must(t, p.Close(), zipped.Close())
		refused(t, Restore(&archive, parent+"/new", acceptAny), "not safe")
	}
	if left := names(t, parent); left != "" {
		t.Errorf("left behind: %s", left)
	}
}

func TestSaveReplacesOnlyABackupAndOnlyWithAWholeOne(t *testing.T) {
	source, dir := liveSource(t), t.TempDir()
	save := func(name string) error {
		// As over a connection, the writer's own error does not arrive.
		_, err := Save(filepath.Join(dir, name), func(out io.Writer) error { _ = Write(out, source); return nil })
		return err
	}
	must(t, save("b.tgz"), save("b.tgz"), os.WriteFile(dir+"/notes", []byte("mine"), 0o600))
	refused(t, save("notes"), "not a Pippa backup")
	before, err := os.Stat(dir + "/b.tgz")
	must(t, err)
	source.Checkpoint = func(string) error { return errors.New("no space left") }
	refused(t, save("b.tgz"), "no space left")
	after, err := os.Stat(dir + "/b.tgz")
	must(t, err)
	if !os.SameFile(before, after) || after.Mode() != 0o600 || names(t, dir) != "b.tgz notes" {
		t.Errorf("mode %s; the folder holds %s", after.Mode(), names(t, dir))
	}
}
