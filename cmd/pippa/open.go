package main

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"runtime"

	"github.com/pippa-runtime/pippa/internal/inbound/api"
)

type webCommands struct {
	Demo demoCmd `cmd:"" group:"Start" help:"Look around a throwaway node with sample jobs and a scripted model."`
	Open openCmd `cmd:"" group:"Start" help:"Sign a browser in to the node's pages."`
}

type openCmd struct {
	Print bool `help:"Only print the link, to open on a phone or another computer."`
}

func (c *openCmd) Run(a *app) error {
	link, err := call[api.SignInLink](a, http.MethodPost, "/v1/sign-in-links", nil)
	if err != nil {
		return err
	}
	return a.show(link, func() {
		a.printf("%s\n", link.URL)
		if !c.Print && !openBrowser(link.URL) {
			a.notef("No browser could be started from here. Open the link yourself; it works once.\n")
		}
	})
}

// openBrowser reports whether it started the desktop's opener. With no desktop
// it starts nothing, because a text browser would spend a one-time link.
func openBrowser(link string) bool {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	} else if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return false
	}
	// The opener may last as long as the browser, so nothing waits for it or ends it.
	return exec.CommandContext(context.Background(), opener, link).Start() == nil
}
