package kit_test

import (
	"testing"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
)

// idler is a child that does nothing by itself.
type idler struct{}

func (idler) Start()      {}
func (idler) Receive(any) {}

func TestAParentHearsOnlyFromItsCurrentChildren(t *testing.T) {
	for name, test := range map[string]struct {
		meanwhile func(*kit.Child)
		heard     bool
	}{
		"a running child":         {func(*kit.Child) {}, true},
		"a stopped child":         {(*kit.Child).Stop, false},
		"an earlier life's child": {func(*kit.Child) { panic("oops") }, false},
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t)
			var child *kit.Child
			started := make(chan *kit.Self, 1)
			err := b.do(func(parent *kit.Self) {
				child = parent.Spawn("child", func(self *kit.Self) kit.Actor {
					started <- self
					return idler{}
				}, nil)
			})
			if err != nil {
				t.Fatal(err)
			}
			self := <-started
			_ = b.do(func(*kit.Self) { test.meanwhile(child) })

			heard, answer := false, make(chan error, 1)
			message := &step{run: func(*kit.Self) { heard = true }}
			message.OnReply(func(_ bool, err error) { answer <- err })
			self.SendParent(message)
			err = <-answer
			if heard != test.heard || !heard && messages.RefusalOf(err) != messages.Unavailable {
				t.Errorf("heard %v, with the error %v", heard, err)
			}
		})
	}
}
