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
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the config: %w", err)
	}
	defer file.Close()
	saved, err := textfile.Read(file)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the config: %w", err)
	}
	settings, warnings, err := parse(path, saved, options, Contains)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range settings.SecretEnv {
		if os.Getenv(name) == "" {
			warnings = append(warnings, fmt.Sprintf("the environment variable %s is not set, and %s needs it", name, path))
		}
	}
	return settings, warnings, nil
}

func parse(name string, saved []byte, options Options, contains containment) (*messages.Settings, []string, error) {
	root, err := readDocument(name, saved)
	if err != nil {
		return nil, nil, err
	}
	return (&reader{file: name}).settings(root, options, contains)
}

func (r *reader) settings(root value, options Options, contains containment) (*messages.Settings, []string, error) {
	flagModel, err := modelFromFlag(options.Model)
	if err != nil {
		return nil, nil, err
	}
	if options.Listen != "" && !isListenAddress(options.Listen) {
		return nil, nil, fmt.Errorf("--listen cannot be %q; %s", options.Listen, listenHint)
	}
	settings := defaults()
	// These sections refer to others, so they are read last, in this order.
	var workspace, models, routing, queues, jobs value
	later := func(into *value) setter { return func(v value) { *into = v } }
	r.read(root, fields{
		"owner":               text(r, &settings.Owner),
		"timezone":            r.zone(&settings.Zone),
		"listen":              r.listen(&settings.Listen),
		"public_url":          r.baseURL(&settings.BaseURL),
		"budget":              r.section(fields{"background_tokens_per_day": r.budget(settings)}),
		"shell":               r.flag(&settings.Shell),
		"keep_output":         r.duration(&settings.KeepOutput, time.Second),
		"turn_timeout":        r.duration(&settings.TurnTimeout, time.Millisecond),
		"max_concurrent_runs": whole(r, &settings.MaxConcurrentRuns, 1, maxJobs),
		"channels":            r.channels(&settings.Channels),
		"mcp":                 r.mcpServers(settings.MCP),
		"coop":                r.coop(&settings.Coop),
		"workspace":           later(&workspace),
		"models":              later(&models),
		"routing":             later(&routing),
		"queues":              later(&queues),
		"jobs":                later(&jobs),
	})
	settings.Workspace = r.workspace(workspace, options.DataDir, contains)
	settings.Models = r.models(models, flagModel)
	r.routing(routing, settings)
	r.queues(queues, settings)
	r.jobs(jobs, settings)
	if r.err != nil {
		return nil, nil, r.err
	}
	settings.Owner = cmp.Or(settings.Owner, "the owner")
	settings.Listen = cmp.Or(options.Listen, settings.Listen)
	settings.SecretEnv = slices.Compact(slices.Sorted(slices.Values(r.secrets)))
	return settings, r.warnings, nil
}

func defaults() *messages.Settings {
	return &messages.Settings{
		Zone:              time.Local,
		Listen:            "127.0.0.1:7477",
		TurnTimeout:       messages.DefaultTurnTimeout,
		KeepOutput:        messages.Duration(90 * 24 * time.Hour),
		MaxConcurrentRuns: 4,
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

func (r *reader) zone(into **time.Location) setter {
	return func(v value) {
		zone, err := schedule.Zone(r.scalar(v))
		if err != nil {
			r.fail(v, "timezone: %v", err)
			return
		}
		*into = zone
	}
}

const listenHint = "write a host and a port, as in 127.0.0.1:7477"

func (r *reader) listen(into *string) setter {
	return func(v value) {
		*into = r.scalar(v)
		if !isListenAddress(*into) {
			r.fail(v, "listen cannot be %q; %s", *into, listenHint)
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

func (r *reader) budget(settings *messages.Settings) setter {
	return func(v value) {
		settings.BackgroundTokensPerDay = new(int)
		whole(r, settings.BackgroundTokensPerDay, 0, math.MaxInt)(v)
	}
}

func (r *reader) coop(coop *messages.CoopSettings) setter {
	return r.section(fields{
		"tick":          r.duration(&coop.Tick, 10*time.Millisecond),
		"silence":       r.duration(&coop.Silence, 10*time.Millisecond),
		"envelope_ttl":  r.duration(&coop.EnvelopeTTL, 10*time.Millisecond),
		"wakes_per_day": whole(r, &coop.WakesPerDay, 0, math.MaxInt32),
	})
}
