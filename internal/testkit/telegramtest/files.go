package telegramtest

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/PaulSonOfLars/gotgbot/v2"
)

// maxFileBytes is the most that getFile serves.
const maxFileBytes = 20 << 20

// Document uploads a file, for a message to carry.
func (s *Server) Document(name string, data []byte) *gotgbot.Document {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := fmt.Sprint("file_", len(s.files))
	s.files[id] = data
	return &gotgbot.Document{FileId: id, FileName: name, FileSize: int64(len(data))}
}

// Photo uploads a picture. Like Telegram's, it comes after a thumbnail, which here is no picture at all.
func (s *Server) Photo(data []byte) []gotgbot.PhotoSize {
	return []gotgbot.PhotoSize{
		{FileId: s.Document("", []byte("a thumbnail")).FileId, Width: 90, Height: 60},
		{FileId: s.Document("", data).FileId, Width: 1280, Height: 853, FileSize: int64(len(data))},
	}
}

func (s *Server) findFile(id string) (gotgbot.File, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch data, found := s.files[id]; {
	case !found:
		return gotgbot.File{}, errors.New("invalid file_id")
	case len(data) > maxFileBytes:
		return gotgbot.File{}, errors.New("file is too big")
	default:
		return gotgbot.File{FileId: id, FileSize: int64(len(data)), FilePath: "documents/" + id}, nil
	}
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	data, found := s.files[r.PathValue("id")]
	found = found && r.PathValue("bot") == "bot"+s.token
	s.mu.Unlock()
	if !found {
		http.NotFound(w, r)
		return
	}
	_, _ = w.Write(data)
}
