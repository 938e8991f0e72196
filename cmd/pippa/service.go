package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/ops/service"
)

type serviceCmd struct {
	Action  string          `arg:"" optional:"" enum:"print,install" default:"print" help:"print, or install for this user."`
	Manager service.Manager `enum:"systemd,launchd," default:"" placeholder:"NAME" help:"systemd or launchd (default: this system's)."`
	Force   bool            `help:"Replace a unit that differs."`
	Config  string          `help:"Passed to serve." placeholder:"FILE" type:"path"`
	Listen  string          `help:"Passed to serve." placeholder:"ADDR"`
	Model   string          `help:"Passed to serve." placeholder:"PROVIDER/NAME"`
}

// loginVariables shape what jobs find and what --model means. None is a secret.
var loginVariables = []string{"PATH", "LANG", "TZ", "OLLAMA_HOST", "OLLAMA_CONTEXT_LENGTH", "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"}

func (c *serviceCmd) Run(a *app) error {
	unit, err := c.unit(a)
	if err != nil {
		return err
	}
	if c.Action == "print" {
		return a.show(unit, func() { a.printf("%s", unit.Text) })
	}
	if strings.Contains(unit.Text, string(filepath.Separator)+"go-build") {
		return errors.New("`go run` deletes this program when it ends; use `go install ./cmd/pippa`, then run that pippa")
	}
	if err := unit.Install(c.Force); err != nil {
		return err
	}
	return a.show(unit, func() {
		a.printf("Wrote %s.\nPut secrets in %s, as NAME=value lines, with mode 600. Then start it:\n\n  %s\n",
			unit.Path, filepath.Join(a.data, config.SecretsFile), strings.Join(unit.Start, "\n  "))
	})
}

func (c *serviceCmd) unit(a *app) (service.Unit, error) {
	home, homeErr := os.UserHomeDir()
	program, err := ownPath()
	if err := errors.Join(homeErr, err); err != nil {
		return service.Unit{}, err
	}
	node := service.Node{Command: []string{program, "serve", "--data", a.data}}
	for _, flag := range [][]string{{"--config", c.Config}, {"--listen", c.Listen}, {"--model", c.Model}} {
		if flag[1] != "" {
			node.Command = append(node.Command, flag...)
		}
	}
	for _, name := range loginVariables {
		if value := os.Getenv(name); value != "" {
			node.Environment = append(node.Environment, name+"="+value)
		}
	}
	if c.Manager == "" && runtime.GOOS == "darwin" {
		c.Manager = service.Launchd
	}
	return service.For(c.Manager, home, node)
}

// ownPath keeps the symlink that the program was started by, which outlives an upgrade where its target may not.
func ownPath() (string, error) {
	found, err := exec.LookPath(os.Args[0])
	if err != nil {
		return os.Executable()
	}
	return filepath.Abs(found)
}
