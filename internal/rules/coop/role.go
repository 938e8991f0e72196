package coop

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

// Bind records the role's identity and authority. It also ends any back-off:
// the owner has looked, and expects the next review now.
func (l Ledger) Bind(terms messages.RoleTerms, byDefault []messages.Action) (messages.CoopRole, error) {
	role := l.Tx.Role()
	role.Identity = cmp.Or(role.Identity, messages.DefaultCoopIdentity)
	if terms.Identity != nil {
		role.Identity = messages.Sender(strings.TrimSpace(string(*terms.Identity)))
	}
	err := l.checkIdentity(role.Identity)
	if err != nil {
		return messages.CoopRole{}, err
	}
	switch {
	case len(role.Narrowed) > 0:
		role.Authority, role.Narrowed = role.Narrowed, nil
	case !role.Bound:
		role.Authority = byDefault
	}
	if terms.Authority != nil {
		role.Authority, err = authorityOf(terms.Authority)
		if err != nil {
			return messages.CoopRole{}, err
		}
	}
	role.Bound = true
	role.Revision++
	l.Tx.PutRole(role)
	pace := l.withoutFailures(l.Tx.Pace())
	if pace.Stall == messages.StallNoRole {
		pace = l.endStall(pace)
	}
	l.Tx.PutPace(pace)
	l.record(messages.CoopEvent{
		Actor: messages.Owner, Action: messages.DeedBind, Reason: string(role.Identity) + " may " + wordlist.Commas(role.Authority),
	})
	return role, nil
}

// Unbind stops wakes. The decisions of one that is under way will conflict.
func (l Ledger) Unbind() messages.CoopRole {
	role := l.Tx.Role()
	if role.Bound {
		if len(role.Authority) < len(Actions) {
			role.Narrowed = role.Authority
		}
		role.Bound, role.Authority = false, []messages.Action{}
		role.Revision++
		l.Tx.PutRole(role)
		l.record(messages.CoopEvent{Actor: messages.Owner, Action: messages.DeedUnbind})
	}
	return role
}

func (l Ledger) checkIdentity(identity messages.Sender) error {
	name := normalize(identity)
	switch {
	case len(identity) > messages.MaxIDBytes || strings.ContainsFunc(string(identity), func(r rune) bool { return !unicode.IsPrint(r) }):
		return messages.Invalid.Errorf("identity is a name of at most %d bytes, on one line", messages.MaxIDBytes)
	case name == messages.Owner || name == messages.Engine || l.Tx.InUse(identity) || l.Tx.InUse(name):
		return messages.Invalid.Errorf(
			"the identity %q is an app's, a worker's or the node's own; bind the Coop chief under another name", identity)
	}
	return nil
}

func authorityOf(asked []messages.Action) ([]messages.Action, error) {
	if len(asked) == 0 {
		return nil, messages.Invalid.Errorf("authority is empty; give all for every action")
	}
	if len(asked) == 1 && normalize(asked[0]) == "all" {
		return messages.AllActions(), nil
	}
	granted := map[messages.Action]bool{}
	for _, name := range asked {
		action, err := ActionNamed(name)
		if err != nil {
			return nil, err
		}
		granted[action.Name] = true
	}
	return slices.DeleteFunc(messages.AllActions(), func(action messages.Action) bool { return !granted[action] }), nil
}

// usableActions is the part of its authority that the role can act on.
func usableActions(role messages.CoopRole) []messages.Action {
	return slices.DeleteFunc(slices.Clone(role.Authority), func(name messages.Action) bool {
		action, known := findAction(name)
		return !known || role.Identity == "" && !action.onlyWaits
	})
}
