package address_test

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/rules/address"
)

func TestOnlyAPublicOrNamedAddressMayBeConnectedTo(t *testing.T) {
	allow := address.Allow{"nas.local:8080", "192.168.7.0/24", "*.home.example"}
	for _, c := range []struct {
		host, to string
		may      bool
	}{
		{"a.example", "203.0.113.9:443", true}, {"a.example", "[2001:db8::1]:443", true},
		{"a.example", "127.0.0.1:80", false}, {"a.example", "[::1]:80", false}, {"a.example", "0.0.0.0:80", false},
		{"a.example", "10.1.2.3:80", false}, {"a.example", "172.16.0.1:80", false}, {"a.example", "192.168.8.1:80", false},
		{"a.example", "169.254.1.1:80", false}, {"a.example", "[fe80::1%eth0]:80", false}, {"a.example", "[fd00::1]:80", false},
		{"a.example", "100.64.0.1:80", false}, {"a.example", "[::ffff:10.0.0.1]:80", false}, {"a.example", "[64:ff9b::a00:1]:80", false},
		{"nas.local", "10.0.0.2:8080", true}, {"nas.local", "10.0.0.2:22", false}, {"printer", "192.168.7.9:80", true},
		{"tv.home.example", "10.0.0.3:80", true}, {"nothome.example", "10.0.0.3:80", false},
	} {
		if got := allow.MayConnect(c.host, netip.MustParseAddrPort(c.to)); got != c.may {
			t.Errorf("%s at %s: %t", c.host, c.to, got)
		}
	}
}

func TestAnAddressIsFoundAsPeopleWriteItAndNoOtherIs(t *testing.T) {
	for _, c := range []struct {
		text, wanted string
		found        bool
	}{
		{"Read https://a.example/x.", "https://a.example/x", true},
		{"what is on A.example?", "https://a.example/", true},
		{"[this](https://a.example/Go_(game))", "https://a.example/Go_(game)", true},
		{`{"next": "https:\/\/a.example\/?p=2\u0026q=3"}`, "https://a.example/?p=2&q=3", true},
		{"https://a.example/x를 읽어줘", "https://a.example/x", true},
		{"https://a.example/x", "https://a.example/x#secret", true},
		{"https://a.example/x?m=", "https://a.example/x?m=secret", false},
		{"https://a.example/xyz", "https://a.example/x", false},
		{"https://a.example/", "https://secret.a.example/", false},
		{"https://a.example/", "https://secret@a.example/", false},
		{"https://a.example/", "https://a.example:4711/", false},
	} {
		wanted, err := address.Parse(c.wanted)
		if err != nil {
			t.Fatal(err)
		}
		if spelt, found := address.Find([]string{c.text}, wanted); found != c.found || found && spelt.Fragment != "" {
			t.Errorf("%s in %q: %v", c.wanted, c.text, spelt)
		}
	}
}

func TestAnAddressPastTheLimitIsRefused(t *testing.T) {
	longest := "https://a.example/" + strings.Repeat("x", address.MaxBytes-len("https://a.example/"))
	if _, err := address.Parse(longest); err != nil {
		t.Error(err)
	}
	if _, err := address.Parse(longest + "x"); err == nil || !strings.Contains(err.Error(), "limit of 4096 bytes") {
		t.Errorf("got %v", err)
	}
}
