package main

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

// followRun prints a run's output as it comes, and then how the run ended.
func (a *app) followRun(id messages.RunID) error {
	shown, err := a.printLiveOutput(id)
	if err != nil {
		return err
	}
	run, err := call[view.RunInfo](a, http.MethodGet, client.Path("/v1/runs/%s?wait=true", id), nil)
	if err != nil {
		return err
	}
	if shown {
		a.printf("\n")
	} else if run.Output != "" {
		a.printf("%s\n\n", strings.TrimRight(run.Output, "\n"))
	}
	a.explainRun(run)
	return nil
}

// printLiveOutput reports whether there was any. Only a terminal is shown a line that may yet be overwritten.
func (a *app) printLiveOutput(id messages.RunID) (shown bool, err error) {
	const saveCursor, backToSaved = "\x1b7", "\x1b8\x1b[K"
	node, err := a.client()
	if err != nil {
		return false, err
	}
	events, err := node.Stream(a.ctx, client.Path("/v1/runs/%s/output", id))
	if err != nil {
		return false, err
	}
	defer events.Close()
	onTerminal, midLine, drafted := isTerminal(a.stdout), false, false
	for printed := (messages.Printed{}); !printed.Ended; {
		event, err := events.Next()
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break
		}
		if err != nil {
			return shown, err
		}
		if err := json.Unmarshal(event.Data, &printed); err != nil {
			return shown, err
		}
		if drafted {
			_, _ = io.WriteString(a.stdout, backToSaved)
		}
		if printed.Text != "" {
			a.printf("%s", printed.Text)
			shown, midLine = true, !strings.HasSuffix(printed.Text, "\n")
		}
		drafted = onTerminal && printed.Unfinished != ""
		if drafted {
			_, _ = io.WriteString(a.stdout, saveCursor)
			a.printf("%.79s", printed.Unfinished)
		}
	}
	if midLine || drafted {
		a.printf("\n")
	}
	return shown, nil
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
