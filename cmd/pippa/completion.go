package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// completionScripts ask the program itself, so they never fall behind it.
// Where it offers nothing, the shell completes file names.
var completionScripts = map[string]string{
	"bash": `_pippa() { COMPREPLY=($(pippa completion bash -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)); }
complete -o default -F _pippa pippa
`,
	"zsh": `_pippa() {
  local -a offers=(${(f)"$(pippa completion zsh -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#offers )); then compadd -a offers; else _files; fi
}
compdef _pippa pippa
`,
	"fish": `function __pippa
    set -l typed (commandline -opc)
    set -l current (commandline -ct)
    pippa completion fish -- $typed[2..-1] "$current" 2>/dev/null
end
complete -c pippa -f -n 'count (__pippa) >/dev/null' -a '(__pippa)'
`,
}

type completionCmd struct {
	Shell string   `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish. In its start-up file: source <(pippa completion bash)."`
	Words []string `arg:"" optional:"" help:"For the script: the words typed so far, the last of them to be completed."`
}

func (c *completionCmd) Run(a *app, parsed *kong.Context) error {
	if len(c.Words) == 0 {
		a.printf("%s", completionScripts[c.Shell])
		return nil
	}
	last := len(c.Words) - 1
	for _, offer := range offersAfter(parsed.Model.Node, c.Words[:last], strings.HasPrefix(c.Words[last], "-")) {
		if offer != "" && strings.HasPrefix(offer, c.Words[last]) {
			a.printf("%s\n", offer)
		}
	}
	return nil
}

func offersAfter(command *kong.Node, typed []string, wantFlag bool) (offers []string) {
	var awaited *kong.Flag
	for _, word := range typed {
		if awaited != nil {
			awaited = nil
			continue
		}
		if word == "--" {
			return nil
		}
		for _, flag := range slices.Concat(command.AllFlags(true)...) {
			if word == "--"+flag.Name && !flag.IsBool() {
				awaited = flag
			}
		}
		if at := slices.IndexFunc(command.Children, func(child *kong.Node) bool { return child.Name == word }); at >= 0 {
			command = command.Children[at]
		}
	}
	switch {
	case awaited != nil:
		return awaited.EnumSlice()
	case wantFlag:
		for _, flag := range slices.Concat(command.AllFlags(true)...) {
			offers = append(offers, "--"+flag.Name)
		}
	case len(command.Positional) > 0:
		return command.Positional[0].EnumSlice()
	default:
		for _, child := range command.Children {
			if !child.Hidden {
				offers = append(offers, child.Name)
			}
		}
	}
	return offers
}
