// Package forget removes a text from all that a node keeps.
package forget

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/ops/backup"
	"github.com/pippa-runtime/pippa/internal/ops/verify"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Places is where a node keeps things.
type Places struct {
	DataDir   string `json:"data_dir"`
	Workspace string `json:"workspace"`
	Config    string `json:"config"`
}

func (p Places) store() string { return filepath.Join(p.DataDir, config.StoreDir) }

func (p Places) memory() string { return filepath.Join(p.Workspace, "memory.md") }

// Plan is what forgetting a text changes, and what it leaves.
type Plan struct {
	Places
	Changed     []Records        `json:"changed,omitempty"`
	Jobs        []messages.JobID `json:"jobs,omitempty" doc:"Jobs that are changed, and may need mending"`
	Reasonings  int              `json:"reasonings,omitempty" doc:"How many of a model's saved reasonings are dropped"`
	Memory      string           `json:"memory,omitempty" doc:"The memory file, if it has the text"`
	Attachments []string         `json:"attachments,omitempty" doc:"Attachments that have it in their text or name, which are changed"`
	PDFs        []string         `json:"pdfs,omitempty" doc:"Attached PDFs that have it, which are deleted"`
	OldCopy     string           `json:"old_copy,omitempty" doc:"The copy of the store from before an upgrade, which is deleted"`
	InNames     []Records        `json:"in_names,omitempty" doc:"Records that have it in an id, a state or a schedule, where it stays"`
	OtherFiles  []string         `json:"other_files,omitempty" doc:"The owner's own files that have it, which are not changed"`
}

// Preview changes nothing.
func Preview(r persistence.Reader, places Places, text Text) Plan {
	plan := Plan{Places: places}
	plan.planFiles(text)
	persistence.Rehearse(r, plan.editor(text))
	return plan
}

func (p *Plan) planFiles(text Text) {
	p.planAttachments(text)
	p.OtherFiles = slices.DeleteFunc(p.otherFiles(text), func(path string) bool {
		return slices.Contains(p.Attachments, path) || slices.Contains(p.PDFs, path)
	})
	if fileHas(p.memory(), text) {
		p.Memory = p.memory()
	}
	if _, err := os.Stat(persistence.Format1Copy(p.store())); err == nil {
		p.OldCopy = persistence.Format1Copy(p.store())
	}
}

// Apply needs the store to be free, or returns [persistence.ErrInUse]. It writes the store anew even if no record
// has the text, since its files may. Each step is harmless to repeat.
func Apply(places Places, text Text) (Plan, error) {
	if info, err := os.Lstat(places.store()); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return Plan{}, fmt.Errorf("%s is a link, and cannot be replaced; move the store into the data directory first", places.store())
	}
	plan := Plan{Places: places}
	err := persistence.Rewrite(places.store(), persistence.Options{}, plan.editor(text), func(r persistence.Reader) error {
		if problems := verify.Store(r); len(problems) > 0 {
			return fmt.Errorf("nothing was changed, because the store would not be sound: %s", strings.Join(problems, "; "))
		}
		return nil
	})
	if err != nil {
		return Plan{}, err
	}
	plan.planFiles(text)
	if plan.Memory != "" {
		err = removeFromFile(plan.Memory, text)
	}
	return plan, errors.Join(err, plan.changeAttachments(text), os.RemoveAll(persistence.Format1Copy(places.store())), backup.RemoveScratch(places.DataDir))
}
