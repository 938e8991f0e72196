package config

import "github.com/pippa-runtime/pippa/internal/config/yamlfile"

// reader turns a file's nodes into settings.
type reader struct {
	*yamlfile.Decoder
	warnings []string
}
