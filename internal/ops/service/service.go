// Package service writes the unit that keeps a node running under systemd or launchd.
package service

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Manager is what starts services on a system.
type Manager string

// The managers.
const (
	Systemd Manager = "systemd"
	Launchd Manager = "launchd"
)

const (
	label = "net.pippa.node"
	// stopSeconds leaves room for the node's own grace period.
	stopSeconds = 30
)

// Node is how the service runs the node.
type Node struct {
	// Command is the program and its arguments, with absolute paths.
	Command []string
	// Environment holds NAME=value pairs. A service starts with almost none, not even the login's PATH.
	Environment []string
}

// Unit is a service's definition. It holds no secret: the node reads those itself.
type Unit struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Start lists the commands that start it once it is installed.
	Start []string `json:"start"`
}

// For returns the unit that runs the node as the user with this home folder.
func For(manager Manager, home string, node Node) (Unit, error) {
	if strings.ContainsFunc(strings.Join(slices.Concat(node.Command, node.Environment), ""), unicode.IsControl) {
		return Unit{}, errors.New("a path or variable holds a control character, which a unit cannot")
	}
	if manager == Launchd {
		path := filepath.Join(home, "Library", "LaunchAgents", label+".plist")
		log := filepath.Join(home, "Library", "Logs", "pippa.log")
		return Unit{path, plist(node, log), []string{"launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/" + label + ".plist"}}, nil
	}
	folder := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	return Unit{
		filepath.Join(folder, "systemd", "user", "pippa.service"), systemdUnit(node),
		[]string{"systemctl --user daemon-reload", "systemctl --user enable --now pippa", "loginctl enable-linger"},
	}, nil
}

// Install writes the unit. One that is there and differs is kept, unless replace is set.
func (u Unit) Install(replace bool) error {
	present, err := os.ReadFile(u.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err == nil && string(present) != u.Text && !replace {
		return fmt.Errorf("%s holds another unit; add --force to replace it", u.Path)
	}
	if err := os.MkdirAll(filepath.Dir(u.Path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(u.Path, []byte(u.Text), 0o600)
}

func systemdUnit(node Node) string {
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%")
	var words, variables []string
	for i, word := range node.Command {
		// systemd expands variables in the arguments, but not in the program's path.
		if i > 0 {
			word = strings.ReplaceAll(word, "$", "$$")
		}
		words = append(words, `"`+quoted.Replace(word)+`"`)
	}
	for _, pair := range node.Environment {
		variables = append(variables, `"`+quoted.Replace(pair)+`"`)
	}
	return fmt.Sprintf(`[Unit]
Description=Pippa, an always-on assistant
# Keep trying: a full disk or a bad config may be put right hours later.
StartLimitIntervalSec=0

[Service]
ExecStart=%s
Environment=%s
Restart=always
RestartSec=10
# Only the node gets SIGTERM, so that running jobs may finish.
KillMode=mixed
# A job that is killed for memory must not take the node with it.
OOMPolicy=continue
TimeoutStopSec=%d

[Install]
WantedBy=default.target
`, strings.Join(words, " "), strings.Join(variables, " "), stopSeconds)
}

// plist names a ProcessType, because launchd throttles a service that has none, and its jobs.
func plist(node Node, log string) string {
	var words, variables strings.Builder
	for _, word := range node.Command {
		fmt.Fprintf(&words, "\t\t<string>%s</string>\n", html.EscapeString(word))
	}
	for _, pair := range node.Environment {
		name, value, _ := strings.Cut(html.EscapeString(pair), "=")
		fmt.Fprintf(&variables, "\t\t<key>%s</key><string>%s</string>\n", name, value)
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>%s</string>
	<key>ProgramArguments</key>
	<array>
%s	</array>
	<key>EnvironmentVariables</key>
	<dict>
%s	</dict>
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><true/>
	<key>ProcessType</key><string>Interactive</string>
	<key>ExitTimeOut</key><integer>%d</integer>
	<key>StandardErrorPath</key><string>%s</string>
</dict>
</plist>
`, label, &words, &variables, stopSeconds, html.EscapeString(log))
}
