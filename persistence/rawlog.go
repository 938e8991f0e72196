package persistence

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"iter"
)

// Pebble stops reading a log at its first fault. Salvage goes on to the next
// chunk whose checksum fits. A chunk's header holds the checksum, the length,
// the type and the log's number; a large commit takes several chunks.

const (
	chunkLengthAt, chunkTypeAt, chunkLogAt = 4, 6, 7

	// Types 5 to 8 are a whole, first, middle and last chunk. So are 9 to 12, whose header is longer.
	firstChunkType, firstLongChunkType, lastChunkType = 5, 9, 12
	shortHeaderBytes, longHeaderBytes                 = 11, 19
)

type chunk struct {
	payload      []byte
	starts, ends bool
	size         int
}

func parseChunk(data []byte, log uint32) (chunk, bool) {
	if len(data) < shortHeaderBytes || binary.LittleEndian.Uint32(data[chunkLogAt:]) != log {
		return chunk{}, false
	}
	kind, headerBytes := data[chunkTypeAt], shortHeaderBytes
	if kind >= firstLongChunkType {
		headerBytes = longHeaderBytes
	}
	size := headerBytes + int(binary.LittleEndian.Uint16(data[chunkLengthAt:]))
	if kind < firstChunkType || kind > lastChunkType || size > len(data) ||
		maskChecksum(crc32.Checksum(data[chunkTypeAt:size], castagnoli)) != binary.LittleEndian.Uint32(data) {
		return chunk{}, false
	}
	position := (kind - firstChunkType) % 4
	return chunk{data[headerBytes:size], position <= 1, position == 0 || position == 3, size}, true
}

// logCommits yields each whole commit of a log, after the bytes before it that held no whole commit.
func logCommits(content []byte, log uint32) iter.Seq2[[]byte, []byte] {
	return func(yield func(skipped, commit []byte) bool) {
		var commit []byte
		lastEnd, start := 0, -1
		for at := 0; at < len(content); {
			next, sound := parseChunk(content[at:], log)
			if !sound {
				// This also passes over the zeros at the end of a block, which come only between commits.
				at, start = at+1, -1
				continue
			}
			if next.starts {
				commit, start = nil, at
			}
			commit, at = append(commit, next.payload...), at+next.size
			if !next.ends || start < 0 {
				continue
			}
			if !yield(bytes.Trim(content[lastEnd:start], "\x00"), commit) {
				return
			}
			lastEnd, start = at, -1
		}
	}
}
