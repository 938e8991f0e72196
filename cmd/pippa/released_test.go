package main

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/testkit/released"
)

func TestReleasedCommandsRemain(t *testing.T) {
	t.Parallel()
	released.Commands.MustRemain(t, released.CommandLines(kong.Must(newCommandLine(), kong.Name("pippa")).Model.Node))
}

// schema is as much of a JSON Schema as names fields.
type schema struct {
	Ref        string `json:"$ref"`
	Items      *schema
	Properties map[string]schema
}

type content struct {
	Content map[string]struct{ Schema schema }
}

type openAPI struct {
	Paths map[string]map[string]struct {
		Parameters  []struct{ In, Name string }
		RequestBody content
		Responses   map[string]content
	}
	Components struct{ Schemas map[string]schema }
}

func (doc openAPI) fields(prefix string, s schema) (names []string) {
	if s.Ref != "" {
		return doc.fields(prefix, doc.Components.Schemas[path.Base(s.Ref)])
	}
	if s.Items != nil {
		return doc.fields(prefix, *s.Items)
	}
	for name, property := range s.Properties {
		names = append(append(names, prefix+"."+name), doc.fields(prefix+"."+name, property)...)
	}
	return names
}

func TestReleasedRoutesRemain(t *testing.T) {
	t.Parallel()
	doc := nodetest.Call[openAPI](t, nodetest.Start(t, "").Owner, "GET", "/openapi.json", nil)
	var names []string
	for routePath, methods := range doc.Paths {
		for method, operation := range methods {
			route := strings.ToUpper(method) + " " + routePath
			names = append(names, route)
			for _, parameter := range operation.Parameters {
				names = append(names, route+" "+parameter.In+"."+parameter.Name)
			}
			names = append(names, doc.fields(route+" request", operation.RequestBody.Content["application/json"].Schema)...)
			for _, response := range operation.Responses {
				names = append(names, doc.fields(route+" response", response.Content["application/json"].Schema)...)
			}
		}
	}
	released.Routes.MustRemain(t, names)
}

func TestReleasedMetricsRemain(t *testing.T) {
	t.Parallel()
	// A scrape would leave out each metric that has labels and no value yet.
	descriptions := make(chan *prometheus.Desc, 1000)
	nodetest.Start(t, "").Metrics.Registry.Describe(descriptions)
	close(descriptions)
	nameAndLabels := regexp.MustCompile(`fqName: "(\w+)".*variableLabels: \{(.*?)\}`)
	var names []string
	for description := range descriptions {
		found := nameAndLabels.FindStringSubmatch(description.String())
		names = append(names, found[1])
		for _, label := range strings.FieldsFunc(found[2], func(r rune) bool { return r == ',' }) {
			names = append(names, found[1]+"{"+label+"}")
		}
	}
	released.Metrics.MustRemain(t, names)
}

func TestReleasedConfigKeysRemain(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	unknown := func(key string) bool {
		document := "null"
		for _, part := range slices.Backward(strings.Split(key, ".")) {
			if name, isList := strings.CutSuffix(part, "[]"); isList {
				part, document = name, "["+document+"]"
			}
			document = "{" + part + ": " + document + "}"
		}
		file := filepath.Join(dir, "pippa.yaml")
		if err := os.WriteFile(file, []byte(document), 0o600); err != nil {
			t.Fatal(err)
		}
		_, _, err := config.Load(file, config.Options{DataDir: dir})
		return err != nil && strings.Contains(err.Error(), "unknown key")
	}
	for _, key := range released.ConfigKeys.Names(t) {
		if unknown(key) {
			t.Errorf("%q was released, and is gone", key)
		}
		if !unknown(key + "_misspelt") {
			t.Errorf("the loss of %q would go unseen", key)
		}
	}
}

func TestEveryDependencyIsListed(t *testing.T) {
	t.Parallel()
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}", ".")
	list.Env, list.Stderr = append(os.Environ(), "GOOS=linux", "CGO_ENABLED=0"), t.Output()
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	linked := strings.Join(slices.Compact(slices.Sorted(strings.FieldsSeq(string(output)))), "\n") + "\n"
	if listed, err := os.ReadFile("dependencies.txt"); err != nil || string(listed) != linked {
		t.Errorf("cmd/pippa/dependencies.txt should list the modules that the binary links (%v):\n%s", err, linked)
	}
}
