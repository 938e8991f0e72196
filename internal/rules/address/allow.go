package address

import (
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
)

// Allow is fetch.allow, with each entry as [Entry] returns it.
type Allow []string

var hostName = lazy.Regexp(`^(\*\.)?[\pL\d_-]+(\.[\pL\d_-]+)*$`)

// Entry checks an entry of fetch.allow, and returns its normal form.
func Entry(text string) (string, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if Is(text) {
		_, text, _ = strings.Cut(strings.TrimSuffix(text, "/"), "://")
	}
	if network, err := netip.ParsePrefix(text); err == nil {
		return network.Masked().String(), nil
	}
	host, port := split(text)
	_, notIP := netip.ParseAddr(host)
	_, notPort := strconv.ParseUint(port, 10, 16)
	if notIP != nil && !hostName().MatchString(host) || port != "" && notPort != nil {
		return "", errors.New("write a host with no path, as in example.com, *.example.com, nas.local:8080 or 192.168.1.0/24")
	}
	return text, nil
}

func split(entry string) (host, port string) {
	if _, err := netip.ParseAddr(entry); err == nil {
		return entry, ""
	}
	parts := url.URL{Host: entry}
	return parts.Hostname(), parts.Port()
}

// Names reports whether an entry names a host, which may be an IP address, at a port.
func (a Allow) Names(host, port string) bool {
	host = strings.ToLower(host)
	ip, _ := netip.ParseAddr(host)
	ip = ip.Unmap()
	return slices.ContainsFunc(a, func(entry string) bool {
		if network, err := netip.ParsePrefix(entry); err == nil {
			return network.Contains(ip)
		}
		named, onlyPort := split(entry)
		if onlyPort != "" && onlyPort != port {
			return false
		}
		if namedIP, err := netip.ParseAddr(named); err == nil {
			return namedIP.Unmap() == ip
		}
		domain, wild := strings.CutPrefix(named, "*.")
		return host == domain || wild && !ip.IsValid() && strings.HasSuffix(host, "."+domain)
	})
}

// Covers reports whether an entry names the address's host.
func (a Allow) Covers(address *url.URL) bool { return a.Names(address.Hostname(), Port(address)) }

// MayConnect judges the IP address that a host's name has resolved to, just before the connection is made.
func (a Allow) MayConnect(host string, to netip.AddrPort) bool {
	port := strconv.Itoa(int(to.Port()))
	return public(to.Addr()) || a.Names(host, port) || a.Names(to.Addr().String(), port)
}

var (
	// reserved are the ranges that are not on the internet, beyond those that netip knows.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),
		netip.MustParsePrefix("100.64.0.0/10"), // carriers' and Tailscale's
		netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"),
		netip.MustParsePrefix("240.0.0.0/4"),
		netip.MustParsePrefix("::/96"),
		netip.MustParsePrefix("64:ff9b:1::/48"),
		netip.MustParsePrefix("2001::/32"), // Teredo and 6to4 tunnel to any IPv4 address
		netip.MustParsePrefix("2002::/16"),
		netip.MustParsePrefix("fec0::/10"),
	}
	// nat64 stands for the IPv4 address in its last four bytes.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

func public(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	if nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	return ip.IsGlobalUnicast() && !ip.IsPrivate() &&
		!slices.ContainsFunc(reserved, func(network netip.Prefix) bool { return network.Contains(ip) })
}
