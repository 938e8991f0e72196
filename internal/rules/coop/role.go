package coop

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/pippa-runtime/pippa/messages"
)

// Bind records the role's identity and authority. It also ends any back-off:
// the owner has looked, and expects the next review now.
func (c Clerk) Bind(terms messages.RoleTerms, byDefault []messages.Action) (messages.CoopRole, error) {
	role := c.Books.Role()
	role.Identity = cmp.Or(role.Identity, messages.DefaultCoopIdentity)
	if terms.Identity != nil {
		role.Identity = messages.Sender(strings.TrimSpace(string(*terms.Identity)))
	}
	err := c.checkIdentity(role.Identity)
	if err != nil {
		return messages.CoopRole{}, err
	}
	role.Authority = byDefault
	if terms.Authority != nil {
		role.Authority, err = authorityOf(terms.Authority)
		if err != nil {
			return messages.CoopRole{}, err
		}
	}
	role.Bound = true
	role.Revision++
	c.Books.PutRole(role)
	pace := forgiven(c.Books.Pace())
	if pace.Stall == messages.StallNoRole {
		pace.Stall = ""
	}
	c.Books.PutPace(pace)
	c.record(messages.CoopEvent{
		Actor: messages.Owner, Action: messages.DeedBind, Reason: string(role.Identity) + " may " + listed(role.Authority),
	})
	return role, nil
}

// Unbind stops wakes. The decisions of one that is under way will conflict.
func (c Clerk) Unbind() messages.CoopRole {
	role := c.Books.Role()
	if role.Bound {
		role.Bound, role.Authority = false, []messages.Action{}
		role.Revision++
		c.Books.PutRole(role)
		c.record(messages.CoopEvent{Actor: messages.Owner, Action: messages.DeedUnbind})
	}
	return role
}

func (c Clerk) checkIdentity(identity messages.Sender) error {
	name := word(identity)
	switch {
	case len(identity) > messages.MaxIDBytes || strings.ContainsFunc(string(identity), func(r rune) bool { return !unicode.IsPrint(r) }):
		return messages.Invalid.Errorf("identity is a name of at most %d bytes, on one line", messages.MaxIDBytes)
	case name == messages.Owner || name == messages.Engine || c.Books.InUse(identity) || c.Books.InUse(name):
		return messages.Invalid.Errorf(
			"the identity %q is an app's, a worker's or the node's own; bind the Coop chief under another name", identity)
	}
	return nil
}

func authorityOf(asked []messages.Action) ([]messages.Action, error) {
	if len(asked) == 0 {
		return nil, messages.Invalid.Errorf("authority is empty; leave it out for all ten actions")
	}
	granted := map[messages.Action]bool{}
	for _, action := range asked {
		if err := checkAction(word(action)); err != nil {
			return nil, err
		}
		granted[word(action)] = true
	}
	return slices.DeleteFunc(messages.AllActions(), func(action messages.Action) bool { return !granted[action] }), nil
}

func checkAction(action messages.Action) error {
	if !slices.Contains(messages.AllActions(), action) {
		return messages.Invalid.Errorf("%q is not an action; there are %s", action, listed(messages.AllActions()))
	}
	return nil
}

// onlyWaits reports whether the action leaves the work itself as it is.
func onlyWaits(action messages.Action) bool {
	return action == messages.ActionDefer || action == messages.ActionEscalate || action == messages.ActionPark
}

// usable is the part of its authority that the role can act on.
func usable(role messages.CoopRole) []messages.Action {
	return slices.DeleteFunc(slices.Clone(role.Authority), func(action messages.Action) bool {
		return role.Identity == "" && !onlyWaits(action)
	})
}

func listed[T ~string](names []T) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}
