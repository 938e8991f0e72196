package metrics

import "github.com/pippa-runtime/pippa/messages"

// obstacleLabel counts a call that git or the machine kept from having a result.
const obstacleLabel = "obstacle"

// CheckLabel is the result under which a verification is counted.
func CheckLabel(reply messages.CheckReply) string {
	if reply.Obstacle != "" {
		return obstacleLabel
	}
	return string(reply.Result)
}

// LandLabel is the result under which an attempt to land is counted.
func LandLabel(reply messages.LandReply) string {
	switch {
	case reply.Obstacle != "":
		return obstacleLabel
	case reply.Landed:
		return "landed"
	default:
		return "tip_moved"
	}
}
