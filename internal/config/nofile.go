package config

import "github.com/pippa-runtime/pippa/messages"

// WithoutFile is the settings that an empty file at the path would give. It writes nothing.
func WithoutFile(path string, options Options) (*messages.Settings, error) {
	settings, _, err := File{Path: path}.Settings(options)
	return settings, err
}
