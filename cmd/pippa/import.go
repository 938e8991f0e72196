package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	account "os/user"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/internal/ops/importer"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

type jobImportCmd struct {
	File    string            `arg:"" optional:"" default:"-" help:"A crontab, or OpenClaw's or Hermes Agent's jobs as JSON; - or nothing reads standard input, as in: crontab -l | pippa job import."`
	Add     bool              `aliases:"apply" help:"Add the jobs. Without this they are only shown."`
	System  bool              `help:"The sixth field is a user, as in /etc/crontab."`
	Paused  bool              `help:"Add them paused, until cron no longer runs them."`
	Notify  messages.Notify   `default:"chief" help:"Where their outcomes go."`
	Timeout messages.Duration `default:"1d" help:"How long a run may take. Cron sets no limit."`
}

// importState is what became of an entry.
type importState string

const (
	wouldAdd     importState = "new"
	wasAdded     importState = "added"
	alreadyThere importState = "exists"
	leftOut      importState = "skipped"
)

type importedEntry struct {
	importer.Entry
	State importState `json:"state"`
}

func (c *jobImportCmd) Run(a *app) error {
	file, err := c.read(a)
	if err != nil {
		return err
	}
	jobs, err := listAll(a, "/v1/jobs", func(job messages.Job) messages.JobID { return job.ID })
	if err != nil && (c.Add || !errors.Is(err, client.ErrNoNode)) {
		return err
	}
	commands := map[messages.JobID]string{}
	for _, job := range jobs.Items {
		commands[job.ID] = job.Command
	}
	results := client.List[importedEntry]{Items: []importedEntry{}}
	for _, entry := range file.Entries {
		result, err := c.take(a, entry, commands)
		if err != nil {
			return fmt.Errorf("entry %d: %w; those above it were added, and a repeat is harmless", entry.Line, err)
		}
		results.Items = append(results.Items, result)
	}
	return a.show(results, func() { c.print(a, file, results.Items) })
}

func (c *jobImportCmd) read(a *app) (importer.File, error) {
	options := importer.Options{Now: time.Now(), Base: messages.Job{Notify: c.Notify, Timeout: c.Timeout, Paused: c.Paused}}
	if c.System {
		current, err := account.Current()
		if err != nil {
			return importer.File{}, err
		}
		options.User = current.Username
	}
	file, err := a.openInput(c.File)
	if err != nil {
		return importer.File{}, err
	}
	defer file.Close()
	saved, err := textfile.Read(file)
	if err != nil {
		return importer.File{}, err
	}
	if c.File == "-" {
		return importer.Parse("the input", saved, options)
	}
	return importer.Parse(c.File, saved, options)
}

func (c *jobImportCmd) take(a *app, entry importer.Entry, commands map[messages.JobID]string) (importedEntry, error) {
	if entry.Job == nil {
		return importedEntry{entry, leftOut}, nil
	}
	if command, exists := commands[entry.Job.ID]; exists {
		if command != entry.Job.Command {
			entry.Note = "the job's command or variables differ, and were kept; remove the job to import this line afresh"
		}
		return importedEntry{entry, alreadyThere}, nil
	}
	if !c.Add {
		return importedEntry{entry, wouldAdd}, nil
	}
	_, err := call[messages.Job](a, http.MethodPost, addJobPath, entry.Job)
	switch refused := client.StatusOf(err) == http.StatusUnprocessableEntity; {
	case refused && entry.Job.Notify != c.Notify:
		entry.AddNote("notify is %s, because the node refused %s (%v)", c.Notify, entry.Job.Notify, err)
		entry.Job.Notify = c.Notify
		return c.take(a, entry, commands)
	case refused:
		return importedEntry{importer.Entry{Line: entry.Line, Note: err.Error()}, leftOut}, nil
	}
	return importedEntry{entry, wasAdded}, err
}

func (c *jobImportCmd) print(a *app, file importer.File, results []importedEntry) {
	place, removeThem := "Line", "Take the added lines out of the crontab (`crontab -e`)"
	if file.Format != importer.Crontab {
		place, removeThem = "Job", "Turn the added jobs off in "+string(file.Format)
	}
	for _, result := range results {
		a.printf("%s %d: %s", place, result.Line, result.State)
		if job := result.Job; job != nil {
			a.printf(", %s (%s), %s\n    %s", job.ID, job.Name,
				scheduleInWords(*job), strings.ReplaceAll(allThatRuns(*job), "\n", "\n    "))
		}
		if result.Note != "" {
			a.printf("\n    Note: %s", result.Note)
		}
		a.printf("\n\n")
	}
	if file.Note != "" {
		a.printf("%s\n", file.Note)
	}
	some := func(state importState) bool {
		return slices.ContainsFunc(results, func(result importedEntry) bool { return result.State == state })
	}
	switch {
	case some(wouldAdd):
		a.printf("Nothing was added yet. Run this again with --add.\n")
	case some(wasAdded):
		a.printf("%s, or each will run twice.\n", removeThem)
	default:
		a.printf("There is nothing to add.\n")
	}
}

// allThatRuns is the job's action, and each command that comes before it.
func allThatRuns(job messages.Job) string {
	text := cmp.Or(job.Command, job.Prompt, job.Remind)
	if job.Watch != "" {
		text += "\nWatch: " + job.Watch
	}
	if job.Precheck != "" {
		text += "\nPrecheck: " + job.Precheck
	}
	return text
}

func scheduleInWords(job messages.Job) string {
	slots, err := schedule.Of(job, time.FixedZone("the owner's zone", 0))
	if _, once := slots.Once(); err != nil || once {
		return job.Schedule
	}
	return job.Schedule + ": " + slots.InWords()
}
