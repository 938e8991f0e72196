package metrics

import "github.com/prometheus/client_golang/prometheus"

// Node covers conversations, models, the store and the actors themselves.
type Node struct {
	Turns           *prometheus.CounterVec
	InMemory        prometheus.Gauge
	Rows            *prometheus.CounterVec
	Reports         *prometheus.CounterVec
	AttentionClosed *prometheus.CounterVec
	ModelCalls      *prometheus.CounterVec
	ModelTokens     *prometheus.CounterVec
	ModelLatency    prometheus.Histogram
	ToolCalls       *prometheus.CounterVec
	CommitLatency   prometheus.Histogram
	MailboxDepth    *prometheus.GaugeVec
	ActorRestarts   *prometheus.CounterVec
}

func newNode(with factory) Node {
	node := Node{
		Turns:           with.counter("turns_total", "Turns that ended.", "origin", "state"),
		InMemory:        with.gauge("conversations_in_memory", "Conversations whose actor is running. One that is idle is stopped."),
		Rows:            with.counter("rows_total", "Rows appended.", "conversation_kind", "kind"),
		Reports:         with.counter("reports_total", "Reports that reached Master Chief, by what became of them.", "telling"),
		AttentionClosed: with.counter("attention_closed_total", "Items of Needs you that ended, by how.", "closure"),
		ModelCalls:      with.counter("model_calls_total", "Calls to a model.", "model", "result"),
		ModelTokens:     with.counter("model_tokens_total", "Tokens used, reported or estimated.", "model", "direction"),
		ModelLatency:    with.seconds("model_latency_seconds", "Time from a model call to its last token.", 0.03),
		ToolCalls:       with.counter("tool_calls_total", "Tool calls, by how they ended.", "result"),
		CommitLatency:   with.seconds("commit_latency_seconds", "Time to write and sync one batch.", 0.0001),
		MailboxDepth:    with.gauges("mailbox_depth", "Messages waiting for actors of a kind.", "actor"),
		ActorRestarts:   with.counter("actor_restarts_total", "Panics that a supervisor handled.", "actor"),
	}
	// Prometheus sees no increase in a series' first sample, which may hold a whole flood.
	node.Rows.WithLabelValues("master", "report")
	return node
}
