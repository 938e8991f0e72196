package config

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/rules/address"
	"github.com/pippa-runtime/pippa/internal/rules/envname"
	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

func (r *reader) fetch(settings *messages.Settings) yamlfile.Setter {
	return r.Section(yamlfile.Fields{"allow": r.List(&settings.FetchAllow, func(into *string) yamlfile.Setter {
		return func(v yamlfile.Node) {
			entry, err := address.Entry(r.Scalar(v))
			if err != nil {
				r.Fail(v.Line, "fetch.allow: %v", err)
			}
			*into = entry
		}
	})})
}

// skillFolders refuses a folder from which the read tool could reach the node's own files.
func (r *reader) skillFolders(into *[]string, dataDir string, contains containment) yamlfile.Setter {
	return r.List(into, func(folder *string) yamlfile.Setter {
		return func(v yamlfile.Node) {
			file := r.absolute(v, "", r.File)
			*folder = r.absolute(v, filepath.Dir(file), r.Scalar(v))
			if contains(*folder, file) || contains(*folder, r.absolute(v, "", dataDir)) {
				r.Fail(v.Line, "skills lists %s, which holds the node's own files; give skills a folder of their own", *folder)
			}
		}
	})
}

func (r *reader) mcpServers(servers map[string]messages.MCPServer) yamlfile.Setter {
	return func(section yamlfile.Node) {
		for _, entry := range r.Entries(section) {
			servers[entry.Key] = r.mcpServer(entry)
		}
	}
}

func (r *reader) mcpServer(entry yamlfile.Node) messages.MCPServer {
	var server messages.MCPServer
	var args []string
	r.Read(entry, yamlfile.Fields{
		"command":   r.program(&server.Command),
		"args":      r.List(&args, r.Plain),
		"env":       r.mcpEnv(&server),
		"url":       r.URL(&server.URL),
		"token_env": r.Secret(&server.TokenEnv),
		"tools":     r.List(&server.Tools, r.Plain),
		// Other clients' configs say what command or url already does.
		"type": yamlfile.OneOf(r.Decoder, new(string), "stdio", "http", "streamable-http"),
	})
	switch {
	case (len(server.Command) == 0 || server.Command[0] == "") == (server.URL == ""):
		r.Fail(entry.Line, "the MCP server %q needs either command or url", entry.Key)
	case server.URL != "" && len(server.Env)+len(server.Variables) > 0, server.URL == "" && server.TokenEnv != "":
		r.Fail(entry.Line, "in the MCP server %q, env goes with command, and token_env with url", entry.Key)
	case server.URL != "" && len(args) > 0:
		r.Fail(entry.Line, "in the MCP server %q, args goes with command", entry.Key)
	case entry.Entry("command").Shape == yamlfile.Scalar && !entry.Has("args") && !filepath.IsAbs(server.Command[0]) && strings.Contains(server.Command[0], " "):
		r.Fail(entry.Entry("command").Line, "command takes a list, or a program's name alone with the rest under args")
	case entry.Has("tools") && len(server.Tools) == 0:
		r.Fail(entry.Entry("tools").Line, "tools lists none of the MCP server %q; name some, or remove the key to allow them all", entry.Key)
	}
	server.Command = append(server.Command, args...)
	return server
}

// program reads a program's name alone, or a list of it and its arguments.
func (r *reader) program(into *[]string) yamlfile.Setter {
	return func(v yamlfile.Node) {
		if v.Shape == yamlfile.List {
			r.List(into, r.Plain)(v)
			return
		}
		*into = []string{r.Scalar(v)}
	}
}

// everyday matches the variables that every program needs. To take one for a secret would withhold it from all others.
var everyday = lazy.Regexp(`^(HOME|PATH|USER|LOGNAME|SHELL|PWD|TMPDIR|TZ|TERM|DISPLAY|LANG|LC_\w+|XDG_\w+)$`)

// mcpEnv reads a list of secrets' names, or a map of variables to their values.
func (r *reader) mcpEnv(server *messages.MCPServer) yamlfile.Setter {
	return func(v yamlfile.Node) {
		if v.Shape != yamlfile.Mapping {
			r.List(&server.Env, r.Secret)(v)
			return
		}
		server.Variables = map[string]string{}
		for _, variable := range v.Children {
			if !envname.Valid(variable.TypedKey) {
				r.Fail(variable.Line, "a key of env %s", envname.Advice)
			}
			value := r.Scalar(variable)
			server.Variables[variable.TypedKey] = value
			r.Secrets = append(r.Secrets, slices.DeleteFunc(envname.Referenced(value), everyday().MatchString)...)
		}
	}
}
