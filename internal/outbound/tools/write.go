package tools

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

var errMemoryFull = fmt.Errorf("it is full, at %d KiB; rewrite it shorter, or keep this in another file", maxMemoryBytes>>10)

var dropNonText = strings.NewReplacer("\x00", "", "\uFFFD", "")

func (t *Toolbox) write(files workspace, turn messages.TurnID, path, text string) (string, error) {
	t.writing.Lock()
	defer t.writing.Unlock()
	err := files.with(path, func(root *os.Root, name string) error {
		// Every turn trusts these files, and a job reads text that anyone may have written.
		trusted := wouldChange(root, name, personaFile) || wouldChange(root, name, memoryFile) || t.wouldChangeSkill(root, name)
		if trusted && !t.isOwnersTurn(turn) {
			return errors.New("only the owner's own turns may rewrite it")
		}
		return replace(root, name, text)
	})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Wrote %d bytes to %s.", len(text), path), nil
}

// wouldChange reports whether writing to name would make or change target, a file
// at the top of the workspace, by any spelling or link.
func wouldChange(root *os.Root, name, target string) bool {
	same := func(a, b string) bool {
		first, err := root.Stat(a)
		second, secondErr := root.Stat(b)
		return err == nil && secondErr == nil && os.SameFile(first, second)
	}
	for ; name != "."; name = filepath.Dir(name) {
		if same(name, target) || strings.EqualFold(filepath.Base(name), target) && same(filepath.Dir(name), ".") {
			return true
		}
	}
	return false
}

func (t *Toolbox) isOwnersTurn(id messages.TurnID) bool {
	var turn messages.Turn
	err := persistence.Catch(func() { turn = persistence.Turns.GetOrZero(t.store, id) })
	return err == nil && turn.Origin == messages.FromOwner
}

// remember adds one line to the memory file, unless it is there already.
func (t *Toolbox) remember(files workspace, text string) (string, error) {
	fact := strings.Join(strings.Fields(dropNonText.Replace(text)), " ")
	if fact == "" {
		return "", errors.New("there is nothing to remember: the text is empty")
	}
	line := "- " + strings.TrimPrefix(fact, "- ")
	t.writing.Lock()
	defer t.writing.Unlock()
	err := files.with(memoryFile, func(root *os.Root, name string) error {
		memory, more, err := readText(root, name, 3*maxMemoryBytes)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if strings.ContainsRune(memory, utf8.RuneError) {
			return errors.New("it is not saved as UTF-8, and adding to it would damage it")
		}
		if slices.Contains(strings.Split(memory, "\n"), line) {
			return nil
		}
		if memory != "" && !strings.HasSuffix(memory, "\n") {
			memory += "\n"
		}
		if more || len(memory)+len(line) > maxMemoryBytes {
			return errMemoryFull
		}
		return replace(root, name, memory+line+"\n")
	})
	if err != nil {
		return "", err
	}
	return "Remembered.", nil
}
