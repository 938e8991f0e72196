package persistence

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/sstable"
	"github.com/cockroachdb/pebble/v2/sstable/block"
	"github.com/cockroachdb/pebble/v2/sstable/colblk"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// Pebble gives up on a table file at its first fault. Salvage reads one block
// at a time instead: each ends in a byte for its compression and a checksum.

const blockTrailerBytes = 5

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// maskChecksum is how Pebble stores a CRC, in tables and in logs.
func maskChecksum(crc uint32) uint32 { return (crc>>15 | crc<<17) + 0xa282ead8 }

// tableFile yields what can be read of one file in key order, and reports each stretch of keys that cannot.
func (d *wreck) tableFile(path string) versions {
	return func(yield func(version) bool) {
		var last version
		inGap := false
		blocks, complete := findBlocks(d.files, path)
		for _, handle := range blocks {
			found, err := readBlock(d.files, path, handle)
			inGap = inGap || err != nil
			if len(found) == 0 {
				continue
			}
			if inGap {
				d.lostKeys(path, last, found[0])
			}
			inGap, last = false, found[len(found)-1]
			for _, next := range found {
				if !yield(next) {
					return
				}
			}
		}
		if inGap || !complete {
			d.lostKeys(path, last, version{})
		}
	}
}

// findBlocks lists the blocks of records. With no index to read, it walks the
// file from its start, and a block ends where a checksum fits.
func findBlocks(files vfs.FS, path string) (blocks []block.Handle, complete bool) {
	if layout, err := readLayout(files, path); err == nil {
		return dataBlocks(layout), true
	}
	content, _ := readFile(files, path)
	start, crc := 0, uint32(0)
	for at := 0; at+blockTrailerBytes <= len(content); at++ {
		crc = crc32.Update(crc, castagnoli, content[at:at+1])
		if maskChecksum(crc) != binary.LittleEndian.Uint32(content[at+1:]) {
			continue
		}
		if _, err := decodeBlock(content[start : at+blockTrailerBytes]); err != nil {
			// A sound block of another kind follows the last of the records.
			return blocks, true
		}
		blocks = append(blocks, block.Handle{Offset: uint64(start), Length: uint64(at - start)})
		start, crc = at+blockTrailerBytes, 0
		at = start - 1
	}
	return blocks, false
}

func readLayout(files vfs.FS, path string) (*sstable.Layout, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	readable, err := sstable.NewSimpleReadable(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	settings := pebbleSettings()
	settings.EnsureDefaults()
	reader, err := sstable.NewReader(context.Background(), readable, settings.MakeReaderOptions())
	if err != nil {
		return nil, errors.Join(err, readable.Close())
	}
	defer reader.Close()
	return reader.Layout()
}

func dataBlocks(layout *sstable.Layout) (blocks []block.Handle) {
	for _, data := range layout.Data {
		blocks = append(blocks, data.Handle)
	}
	return blocks
}

var errBadBlock = errors.New("not a sound block")

// readStoredBlock returns a block with its trailer, in the buffer if that is large enough.
func readStoredBlock(file io.ReaderAt, handle block.Handle, buffer []byte) ([]byte, error) {
	end := int(handle.Length)
	stored := slices.Grow(buffer[:0], end+blockTrailerBytes)[:end+blockTrailerBytes]
	if _, err := io.ReadFull(io.NewSectionReader(file, int64(handle.Offset), int64(len(stored))), stored); err != nil {
		return nil, err
	}
	if maskChecksum(crc32.Checksum(stored[:end+1], castagnoli)) != binary.LittleEndian.Uint32(stored[end+1:]) {
		return nil, errBadBlock
	}
	return stored, nil
}

func readBlock(files vfs.FS, path string, handle block.Handle) ([]version, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stored, err := readStoredBlock(file, handle, nil)
	if err != nil {
		return nil, err
	}
	return decodeBlock(stored)
}

func decodeBlock(stored []byte) (found []version, err error) {
	end := len(stored) - blockTrailerBytes
	// Pebble's decoder panics at a block of another kind.
	defer func() {
		if recover() != nil {
			found, err = nil, errBadBlock
		}
	}()
	plain := bytes.Clone(stored[:end])
	if compression := block.CompressionIndicator(stored[end]); compression != block.NoCompressionIndicator {
		size, err := block.DecompressedLen(compression, plain)
		check(err)
		plain = make([]byte, size)
		check(block.DecompressInto(compression, stored[:end], plain))
	}
	schema := colblk.DefaultKeySchema(pebble.DefaultComparer, 16)
	var decoder colblk.DataBlockDecoder
	var cursor colblk.DataBlockIter
	decoder.Init(&schema, plain)
	cursor.InitOnce(&schema, pebble.DefaultComparer, nil)
	// Only a version that a newer one hides can have its value outside the block.
	check(cursor.Init(&decoder, block.IterTransforms{HideObsoletePoints: true}))
	for entry := cursor.First(); entry != nil; entry = cursor.Next() {
		found = append(found, version{bytes.Clone(entry.K.UserKey), entry.InPlaceValue(), entry.SeqNum(), entry.Kind()})
	}
	return found, nil
}
