package web

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"net/http"
)

//go:embed static
var staticFiles embed.FS

// serveAsset needs no key, because the sign-in page uses the same styles.
// Browsers ask again each time, so a new binary never runs an old script.
func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := "static/" + r.PathValue("name")
	file, err := staticFiles.ReadFile(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("ETag", fmt.Sprintf(`"%.8x"`, sha256.Sum256(file)))
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, staticFiles, name)
}
