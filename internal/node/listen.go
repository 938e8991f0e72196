package node

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/inbound/api"
)

// listen binds the address, and loopback too if that does not cover it: the
// wake door takes no other peer.
func (n *Node) listen(address string) ([]net.Listener, error) {
	first, bound, err := n.bind(address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s (%w); choose another address with --listen", address, err)
	}
	if bound.IP.IsUnspecified() {
		bound = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: bound.Port}
	}
	n.ownURL = "http://" + bound.String()
	n.URL = n.ownURL
	if bound.IP.IsLoopback() {
		return []net.Listener{first}, nil
	}
	second, loopback, err := n.bind("127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	n.URL = "http://" + loopback.String()
	return []net.Listener{first, second}, nil
}

func (n *Node) bind(address string) (net.Listener, *net.TCPAddr, error) {
	listener, err := new(net.ListenConfig).Listen(n.life, "tcp", address)
	if err != nil {
		return nil, nil, err
	}
	// The server closes it first, unless the start fails.
	n.onStop(func() { _ = listener.Close() })
	bound, _ := listener.Addr().(*net.TCPAddr)
	return listener, bound, nil
}

func (n *Node) serve(listeners []net.Listener) {
	handler := api.New(n.Deps)
	n.server = &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			n.serving.RLock()
			defer n.serving.RUnlock()
			if n.life.Err() != nil {
				panic(http.ErrAbortHandler)
			}
			handler.ServeHTTP(w, r)
		}),
		BaseContext:       func(net.Listener) context.Context { return n.life },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          slog.NewLogLogger(n.log.Handler(), slog.LevelWarn),
	}
	for _, listener := range listeners {
		n.tasks.Go(func() {
			if err := n.server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				n.log.Error("the node stopped listening", "address", listener.Addr().String(), "error", err)
			}
		})
	}
}

// stopServing returns once no handler can touch the store.
func (n *Node) stopServing() {
	if n.server == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if n.server.Shutdown(ctx) != nil {
		// Its error is from listeners that Shutdown has closed.
		_ = n.server.Close()
	}
	n.serving.Lock()
	defer n.serving.Unlock()
	n.log.Debug("the last request has ended")
}

// writeNodeFile writes node.json by a rename, so that no client reads half of it.
func (n *Node) writeNodeFile() error {
	text, err := json.Marshal(client.Address{URL: n.URL, PID: os.Getpid()})
	if err != nil {
		return err
	}
	path := filepath.Join(n.options.DataDir, client.NodeFile)
	if err := os.WriteFile(path+".new", append(text, '\n'), 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
