package node

import (
	"github.com/pippa-runtime/pippa/internal/inbound/api"
	"github.com/pippa-runtime/pippa/internal/ops/backup"
	"github.com/pippa-runtime/pippa/internal/ops/doctor"
)

func (n *Node) removeScratch() {
	if err := backup.RemoveScratch(n.options.DataDir); err != nil {
		n.log.Warn("what an unfinished backup left could not be removed", "error", err)
	}
}

func (n *Node) opsDeps() api.OpsDeps {
	return api.OpsDeps{Files: n.keeper().FilesOnRequest, DoctorInput: n.doctorInput, Places: n.places, Restart: n.restart}
}

func (n *Node) files() backup.Source {
	return backup.Source{
		DataDir: n.options.DataDir, Config: n.ConfigPath(), Workspace: n.Settings().Workspace, Checkpoint: n.store.Checkpoint,
	}
}

func (n *Node) doctorInput() doctor.Input {
	warnings, rejected := n.configState()
	return doctor.Input{
		DataDir: n.options.DataDir, Settings: n.Settings(), ConfigWarnings: warnings, ConfigError: rejected, Store: n.store,
		Running: &doctor.Running{
			URL: n.URL, Channels: n.channels.Check(), Servers: n.toolbox.Servers(), WorkspaceWarnings: n.toolbox.Warnings(),
			Heartbeat: n.heartbeat.Last(), LastPolls: n.channels.LastPolls(),
			Briefing: n.toolbox.Briefing, Models: n.models,
		},
	}
}
