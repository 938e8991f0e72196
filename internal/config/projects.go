package config

import (
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

var (
	projectName = lazy.Regexp(`^[a-z0-9][a-z0-9._-]{0,63}$`)
	// notABranch matches what git refuses in a branch's name, or would take for an option.
	notABranch = lazy.Regexp(`^$|^[-/.]|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|/\.|[/.]$|\.lock$|^HEAD$`)
)

func (r *reader) projects(settings *messages.Settings) yamlfile.Setter {
	return func(section yamlfile.Node) {
		settings.Projects = map[messages.ProjectName]messages.Project{}
		for _, entry := range r.Entries(section) {
			project := r.project(entry)
			if _, twice := settings.Projects[project.Name]; twice {
				r.Fail(entry.Line, "there are two projects named %q", project.Name)
			}
			settings.Projects[project.Name] = project
		}
	}
}

func (r *reader) project(entry yamlfile.Node) messages.Project {
	project := messages.Project{
		Name: messages.ProjectName(strings.ToLower(entry.Key)), Branch: "main", Timeout: messages.Duration(10 * time.Minute),
	}
	var workers []string
	r.Read(entry, yamlfile.Fields{
		"repo":    r.Plain(&project.Repo),
		"branch":  r.Plain(&project.Branch),
		"check":   r.Plain(&project.Check),
		"timeout": r.Duration(&project.Timeout, 10*time.Millisecond),
		"workers": r.List(&workers, func(into *string) yamlfile.Setter { return yamlfile.Word(r.Decoder, into) }),
		"protect": r.List(&project.Protect, r.pathPattern),
	})
	switch {
	case !projectName().MatchString(string(project.Name)):
		r.Fail(entry.Line, "a project cannot be named %q; use up to 64 letters, digits, dots and dashes", entry.Key)
	case project.Repo == "" || project.Check == "" || len(workers) == 0:
		r.Fail(entry.Line, "the project %q needs repo, check and workers, as in {repo: ~/code/site, check: make test, workers: [builder]}", entry.Key)
	case notABranch().MatchString(project.Branch):
		r.Fail(entry.Entry("branch").Line, "%q cannot be the name of a branch", project.Branch)
	}
	project.Repo = r.absolute(entry.Entry("repo"), filepath.Dir(r.File), project.Repo)
	for _, worker := range workers {
		project.Workers = append(project.Workers, messages.Sender(worker))
	}
	return project
}

// pathPattern reads a pattern of paths from a repository's root.
func (r *reader) pathPattern(into *string) yamlfile.Setter {
	return func(v yamlfile.Node) {
		typed := r.Scalar(v)
		*into = strings.TrimPrefix(path.Clean("/"+typed), "/")
		_, err := path.Match(*into, "")
		if err != nil || *into == "" {
			r.Fail(v.Line, "protect cannot have %q; write paths from the repository's root, as in .ci/** or **/*_test.go", typed)
		}
	}
}
