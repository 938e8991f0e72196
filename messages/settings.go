package messages

import (
	"cmp"
	"time"
)

// Settings is pippa.yaml, checked and with its defaults filled in. A value is
// never changed once it is shared; a reload makes a new one.
type Settings struct {
	Owner string
	Zone  *time.Location
	// Listen is the address asked for. BaseURL is public_url or, without one,
	// the address that the node really has; it never ends in a slash.
	Listen  string
	BaseURL string
	// Workspace is an absolute path.
	Workspace string

	Models  map[string]Model
	Routing Routing
	// BackgroundTokensPerDay is the daily budget; nil means no limit.
	BackgroundTokensPerDay *int
	Shell                  bool
	TurnTimeout            Duration
	KeepOutput             Duration
	// KeepFailedOutput is for runs that needed the owner, once their item is closed. Zero keeps them for ever.
	KeepFailedOutput  Duration
	MaxConcurrentRuns int
	// MaxConcurrentAsks bounds the automated asks that run at once.
	MaxConcurrentAsks int
	// StormLines is how many lines about jobs' failures may be open from the last hour; zero means any number.
	StormLines int

	Channels Channels
	Queues   map[string]Queue
	MCP      map[string]MCPServer
	Coop     CoopSettings
	Jobs     []Job
	// FetchAllow is fetch.allow.
	FetchAllow []string
	// SkillFolders is skills, as absolute paths.
	SkillFolders []string
	// Projects is coop.projects.
	Projects map[ProjectName]Project
	// SecretEnv lists the environment variables that hold secrets. A node adds those that earlier configs named.
	SecretEnv []string
	// FileSecrets lists those that secrets.env set. Commands get the ones that are not in SecretEnv.
	FileSecrets []string
	// DataDir is empty in the simulator.
	DataDir string

	// Backup is nil when none is automatic.
	Backup *BackupSettings
	// HeartbeatURL is a secret: it goes in no log or error.
	HeartbeatURL string
}

// DefaultModel is the entry of models that routing falls back to.
const DefaultModel = "default"

// ModelAPI is the dialect that a model's server speaks.
type ModelAPI string

// The dialects.
const (
	OpenAI    ModelAPI = "openai"
	Anthropic ModelAPI = "anthropic"
)

// Model is an entry of models.
type Model struct {
	// Entry is its key under models.
	Entry         string
	API           ModelAPI
	BaseURL       string
	Name          string
	APIKeyEnv     string
	ContextTokens int
	// MaxOutputTokens bounds a reply; zero leaves it to replay's default.
	MaxOutputTokens int
	Fallback        string
	// NoSecondAsk is second_ask: false.
	NoSecondAsk bool
	Price       Price
}

// Routing names the entry of models for each role; empty means [DefaultModel].
type Routing struct {
	Master string
	Jobs   string
	Coop   string
}

// ModelFor returns the model that a turn starts on.
func (s *Settings) ModelFor(turn TurnSpec) (Model, bool) {
	model, ok := s.Models[s.RouteOf(turn)]
	return model, ok
}

// RouteOf names the entry of models that a turn starts on, whether or not there is one.
func (s *Settings) RouteOf(turn TurnSpec) string {
	route := s.Routing.Master
	switch {
	case turn.Conversation.Kind() == KindCoop:
		route = s.Routing.Coop
	case turn.Origin != FromOwner:
		route = s.Routing.Jobs
	}
	return cmp.Or(turn.Model, route, DefaultModel)
}

// DayOf is the owner's date at an instant.
func (s *Settings) DayOf(at time.Time) Day { return Day(at.In(s.Zone).Format(time.DateOnly)) }

// TelegramSettings is channels.telegram. ChatID is 0 until the bot is paired.
type TelegramSettings struct {
	TokenEnv string
	ChatID   int64
	BaseURL  string
}

// EmailTLS is how the connection to the mail server is secured.
type EmailTLS string

// The values of channels.email.tls.
const (
	StartTLS    EmailTLS = "starttls"
	ImplicitTLS EmailTLS = "implicit"
	NoTLS       EmailTLS = "none"
)

// EmailSettings is channels.email.
type EmailSettings struct {
	Host        string
	Port        int
	TLS         EmailTLS
	Username    string
	PasswordEnv string
	From        string
	To          string
}

// WebhookSettings is channels.webhook.
type WebhookSettings struct {
	URL       string
	SecretEnv string
	// Format is empty for Pippa's own JSON.
	Format WebhookFormat
}

// WebhookFormat names a chat service whose incoming webhooks take a body of their own.
type WebhookFormat string

// The values of channels.webhook.format.
const (
	SlackFormat   WebhookFormat = "slack"
	DiscordFormat WebhookFormat = "discord"
)

// QuietHours is a daily span on the owner's clock, in minutes after midnight.
// It wraps past midnight when Until is less than From.
type QuietHours struct {
	From  int
	Until int
}

// Queue is an entry of queues: a URL, or a directory as an absolute path.
type Queue struct {
	Name string
	URL  string
	Dir  string
}

// MCPServer is an entry of mcp: a command to start, or a URL.
type MCPServer struct {
	Command []string
	// Env names the secret variables that the command gets, and no other program does.
	Env []string
	// Variables is env as a map. A value may refer to the node's own as ${NAME}.
	Variables map[string]string
	// Tools lists the only tools that are offered; empty means all.
	Tools []string
	URL   string
	// TokenEnv names the variable that holds the URL's bearer token.
	TokenEnv string
}

// CoopSettings is the coop section.
type CoopSettings struct {
	Tick        Duration
	Silence     Duration
	EnvelopeTTL Duration
	WakesPerDay int
}
