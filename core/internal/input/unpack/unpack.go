// Package unpack reads gzip, and what Spark's four codecs write. It recognises each by its first bytes.
package unpack

import (
	"bytes"
	"compress/gzip"
	"io"

	"github.com/klauspost/compress/zstd"
)

const (
	gzipMagic   = "\x1f\x8b"
	zstdMagic   = "\x28\xb5\x2f\xfd"
	lz4Magic    = "LZ4Block"
	snappyMagic = "\x82SNAPPY\x00"
	lzfStored   = "ZV\x00"
	lzfPacked   = "ZV\x01"

	// maxBlock bounds the memory that a header can ask for. Spark's blocks are 32 KiB, and its window 512 KiB.
	maxBlock = 128 << 20
)

// IsZip reports whether data is a zip archive.
func IsZip(data []byte) bool { return starts(data, "PK\x03\x04") }

// IsPacked reports whether data is a zip archive, or is compressed.
func IsPacked(data []byte) bool { return IsZip(data) || IsCompressed(data) }

// IsCompressed reports whether data is compressed in a way that Open reads.
func IsCompressed(data []byte) bool {
	return starts(data, gzipMagic, zstdMagic, lz4Magic, snappyMagic, lzfStored, lzfPacked)
}

func starts(data []byte, magics ...string) bool {
	for _, magic := range magics {
		if bytes.HasPrefix(data, []byte(magic)) {
			return true
		}
	}
	return false
}

// Open returns data's content, which is data itself if it is not compressed.
// Where data is cut short, the content ends with io.ErrUnexpectedEOF.
func Open(data []byte) (io.Reader, error) {
	switch {
	case starts(data, gzipMagic):
		return gzip.NewReader(bytes.NewReader(data))
	case starts(data, zstdMagic):
		// With a concurrency of 1 it starts no goroutine, and so needs no closing.
		return zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxBlock))
	case starts(data, lz4Magic):
		return &blocks{rest: data, decode: (*blocks).lz4}, nil
	case starts(data, snappyMagic):
		return &blocks{rest: data, decode: (*blocks).snappy}, nil
	case starts(data, lzfStored, lzfPacked):
		return &blocks{rest: data, decode: (*blocks).lzf}, nil
	}
	return bytes.NewReader(data), nil
}
