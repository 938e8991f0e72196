// Package config reads pippa.yaml into [messages.Settings].
package config

import (
	"cmp"
	"fmt"
	"math"
	"net"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

// Options is what the command line adds to the file.
type Options struct {
	DataDir string
	// Model is PROVIDER/NAME, and becomes models.default.
	Model string
	// Listen replaces the file's address.
	Listen string
}

// Load checks a config file and fills in its defaults. It returns warnings too, as
// of secrets that the environment lacks. A relative workspace starts from the file's folder.
func Load(path string, options Options) (*messages.Settings, []string, error) {
	file, err := Read(path)
	if err != nil {
		return nil, nil, err
	}
	return file.Settings(options)
}

// File is a config file as it was saved.
type File struct {
	Path  string
	Saved []byte
}

// Read is the first half of [Load].
func Read(path string) (File, error) {
	file, err := os.Open(path)
	if err != nil {
		return File{}, fmt.Errorf("cannot read the config: %w", err)
	}
	defer file.Close()
	saved, err := textfile.Read(file)
	if err != nil {
		return File{}, fmt.Errorf("cannot read the config: %w", err)
	}
	return File{path, saved}, nil
}

// IsEmpty reports whether the file has no key at all.
func (f File) IsEmpty() bool {
	root, err := yamlfile.Parse(f.Path, f.Saved)
	return err == nil && len(root.Children) == 0
}

// Settings is the second half of [Load]. It first puts [SecretsFile] into the environment.
func (f File) Settings(options Options) (*messages.Settings, []string, error) {
	secrets, skipped, err := loadSecrets(options.DataDir)
	if err != nil {
		return nil, nil, err
	}
	settings, warnings, err := parse(f.Path, f.Saved, options, Contains)
	if err != nil {
		return nil, nil, err
	}
	settings.DataDir, settings.FileSecrets, warnings = options.DataDir, secrets, append(warnings, skipped...)
	for _, name := range settings.SecretEnv {
		if os.Getenv(name) == "" {
			warnings = append(warnings, fmt.Sprintf("the environment variable %s is not set, and %s needs it", name, f.Path))
		}
	}
	return settings, warnings, nil
}

func parse(name string, saved []byte, options Options, contains containment) (*messages.Settings, []string, error) {
	root, err := yamlfile.Parse(name, saved)
	if err != nil {
		return nil, nil, err
	}
	return decode(name, root, options, contains)
}

// FromNode is [Load] for a config within another file. It does not touch the disk.
func FromNode(name string, root yamlfile.Node, options Options) (*messages.Settings, []string, error) {
	return decode(name, root, options, containsByName)
}

func decode(name string, root yamlfile.Node, options Options, contains containment) (*messages.Settings, []string, error) {
	r := &reader{Decoder: &yamlfile.Decoder{File: name}}
	flagModel, err := modelFromFlag(options.Model)
	if err != nil {
		return nil, nil, err
	}
	if options.Listen != "" && !isListenAddress(options.Listen) {
		return nil, nil, fmt.Errorf("--listen cannot be %q; %s", options.Listen, listenHint)
	}
	settings := defaults()
	// These sections refer to others, so they are read last, in this order.
	var workspace, backup, models, routing, queues, jobs yamlfile.Node
	later := func(into *yamlfile.Node) yamlfile.Setter { return func(v yamlfile.Node) { *into = v } }
	r.Read(root, yamlfile.Fields{
		"owner":               yamlfile.Text(r.Decoder, &settings.Owner),
		"timezone":            r.zone(&settings.Zone),
		"listen":              r.listen(&settings.Listen),
		"public_url":          r.BaseURL(&settings.BaseURL),
		"budget":              r.Section(yamlfile.Fields{"background_tokens_per_day": r.budget(settings)}),
		"shell":               r.Flag(&settings.Shell),
		"keep_output":         r.Duration(&settings.KeepOutput, time.Second),
		"keep_failed_output":  r.Duration(&settings.KeepFailedOutput, time.Second),
		"turn_timeout":        r.Duration(&settings.TurnTimeout, time.Millisecond),
		"max_concurrent_asks": yamlfile.Whole(r.Decoder, &settings.MaxConcurrentAsks, 1, maxJobs),
		"storm_lines":         yamlfile.Whole(r.Decoder, &settings.StormLines, 0, maxJobs),
		"max_concurrent_runs": yamlfile.Whole(r.Decoder, &settings.MaxConcurrentRuns, 1, maxJobs),
		"channels":            r.channels(&settings.Channels),
		"fetch":               r.fetch(settings),
		"skills":              r.skillFolders(&settings.SkillFolders, options.DataDir, contains),
		"mcp":                 r.mcpServers(settings.MCP),
		"coop":                r.coop(settings),
		"heartbeat_url":       r.URL(&settings.HeartbeatURL),
		"backup":              later(&backup),
		"workspace":           later(&workspace),
		"models":              later(&models),
		"routing":             later(&routing),
		"queues":              later(&queues),
		"jobs":                later(&jobs),
	})
	settings.Workspace = r.workspace(workspace, options.DataDir, contains)
	r.backup(backup, settings, options.DataDir, contains)
	settings.Models = r.models(models, flagModel)
	r.routing(routing, settings)
	r.queues(queues, settings)
	r.jobs(jobs, settings)
	if r.Err != nil {
		return nil, nil, r.Err
	}
	settings.Owner = cmp.Or(settings.Owner, "the owner")
	settings.Listen = cmp.Or(options.Listen, settings.Listen)
	settings.SecretEnv = slices.Compact(slices.Sorted(slices.Values(r.Secrets)))
	return settings, r.warnings, nil
}

func defaults() *messages.Settings {
	return &messages.Settings{
		Zone:              time.Local,
		Listen:            "127.0.0.1:7477",
		TurnTimeout:       messages.DefaultTurnTimeout,
		KeepOutput:        messages.Duration(90 * 24 * time.Hour),
		MaxConcurrentRuns: 4,
		StormLines:        10,
		MaxConcurrentAsks: 4,
		Queues:            map[string]messages.Queue{},
		MCP:               map[string]messages.MCPServer{},
		Coop: messages.CoopSettings{
			Tick:        messages.Duration(5 * time.Second),
			Silence:     messages.Duration(30 * time.Minute),
			EnvelopeTTL: messages.Duration(10 * time.Minute),
			WakesPerDay: 96,
		},
	}
}

func (r *reader) zone(into **time.Location) yamlfile.Setter {
	return func(v yamlfile.Node) {
		zone, err := schedule.Zone(r.Scalar(v))
		if err != nil {
			r.Fail(v.Line, "timezone: %v", err)
			return
		}
		*into = zone
	}
}

const listenHint = "write a host and a port, as in 127.0.0.1:7477"

func (r *reader) listen(into *string) yamlfile.Setter {
	return func(v yamlfile.Node) {
		*into = r.Scalar(v)
		if !isListenAddress(*into) {
			r.Fail(v.Line, "listen cannot be %q; %s", *into, listenHint)
		}
	}
}

func isListenAddress(address string) bool {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	return err == nil
}

func (r *reader) budget(settings *messages.Settings) yamlfile.Setter {
	return func(v yamlfile.Node) {
		settings.BackgroundTokensPerDay = new(int)
		yamlfile.Whole(r.Decoder, settings.BackgroundTokensPerDay, 0, math.MaxInt)(v)
	}
}

func (r *reader) coop(settings *messages.Settings) yamlfile.Setter {
	coop := &settings.Coop
	return r.Section(yamlfile.Fields{
		"tick":          r.Duration(&coop.Tick, 10*time.Millisecond),
		"silence":       r.Duration(&coop.Silence, 10*time.Millisecond),
		"envelope_ttl":  r.Duration(&coop.EnvelopeTTL, 10*time.Millisecond),
		"projects":      r.projects(settings),
		"wakes_per_day": yamlfile.Whole(r.Decoder, &coop.WakesPerDay, 0, math.MaxInt32),
	})
}
