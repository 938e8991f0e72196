package messages

// WakeContext is whose context a wake runs in.
type WakeContext string

// OwnerContext is the only context that the wake door takes.
const OwnerContext WakeContext = "owner"

// WakeRequest is what a wake child posts to the wake door.
type WakeRequest struct {
	Run          ReviewID       `json:"run_id"`
	RoleRevision int            `json:"role_revision"`
	Obligations  []ObligationID `json:"obligation_ids"`
	Context      WakeContext    `json:"context"`
}

// WakeRequest is the request that submits the run's wake.
func (r Review) WakeRequest() WakeRequest {
	request := WakeRequest{Run: r.ID, RoleRevision: r.RoleRevision, Context: OwnerContext}
	for _, obligation := range r.Obligations {
		request.Obligations = append(request.Obligations, obligation.ID)
	}
	return request
}

// Wake is a wake that the door has on disk.
type Wake struct {
	ID    ReviewID    `json:"id"`
	State ReviewState `json:"state" doc:"That of its run: submitted, applied or failed"`
	Error string      `json:"error"`
}

// SubmitWake asks the [Ledger] to record a wake and start its one turn. The
// same request again gets that wake back.
type SubmitWake struct {
	Reply[Wake]
	Request WakeRequest
}

// WakeStatus asks the [Ledger] about a wake. NotFound means that the door never took it.
type WakeStatus struct {
	Reply[Wake]
	ID ReviewID
}

// WakeCall is a request to the wake door.
type WakeCall struct {
	Request WakeRequest
	// StatusOnly asks about the wake of Request.Run, and submits nothing.
	StatusOnly bool
}

// ForLedger is what the door asks of the [Ledger] once it has let the caller in.
func (c WakeCall) ForLedger() Request[Wake] {
	if c.StatusOnly {
		return &WakeStatus{ID: c.Request.Run}
	}
	return &SubmitWake{Request: c.Request}
}

// WakeAnswer is what the wake door said. An error that is not a [Refusal]
// means that no answer came, so the wake may or may not be on disk.
type WakeAnswer struct {
	Wake Wake
	Err  error
}
