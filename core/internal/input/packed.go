package input

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/input/format"
	"github.com/fairground-sim/fairground/core/internal/input/history"
	"github.com/fairground-sim/fairground/core/internal/input/jobs"
	"github.com/fairground-sim/fairground/core/internal/input/unpack"
	"github.com/fairground-sim/fairground/core/scenario"
)

// maxUnpackedBytes limits what all of a run's compressed files hold. Spark's logs
// are read as a stream, so only they may be over format.MaxFileBytes.
const maxUnpackedBytes = 4 << 30

var errTooLarge = fmt.Errorf("it is over %d MiB when unpacked, which is the limit", format.MaxFileBytes>>20)

func isPacked(file *format.File) bool { return unpack.IsPacked(file.Data) }

// readPacked reads a compressed file, or a zip of Spark's logs as the History Server gives it.
func (l *loader) readPacked(file *format.File) (sc *scenario.Scenario) {
	var err error
	if unpack.IsZip(file.Data) {
		var t *jobs.Trace
		t, sc = l.traces.New(file)
		err = l.readZip(file, t)
	} else {
		sc, err = l.readCompressed(file)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it is cut short")
	}
	if err != nil {
		l.findings.Errorf(file.Source(), "syntax", "this compressed file cannot be read: %v", err)
		return nil
	}
	return sc
}

func (l *loader) readCompressed(file *format.File) (*scenario.Scenario, error) {
	content, isLog, err := l.decompress(file, file.Data)
	if err != nil {
		return nil, err
	}
	if isLog {
		t, sc := l.traces.New(file)
		return sc, l.spark.ReadStream(file, t, file.Name, content)
	}
	data, err := readAll(content)
	if err != nil {
		return nil, err
	}
	if unpack.IsPacked(data) {
		return nil, errors.New("it holds another compressed file; unpack it once")
	}
	file.Data = data
	defer func() { file.Data = nil }()
	return l.read(file), nil
}

func (l *loader) readZip(file *format.File, t *jobs.Trace) error {
	file.Copy.KeepZip()
	archive, err := zip.NewReader(bytes.NewReader(file.Data), int64(len(file.Data)))
	if err != nil {
		return err
	}
	isOfOfficeFile := func(member *zip.File) bool {
		return member.Name == "[Content_Types].xml" || member.Name == "content.xml"
	}
	if slices.ContainsFunc(archive.File, isOfOfficeFile) {
		return errors.New("it is a spreadsheet or another office document; save it as CSV")
	}
	for _, member := range archive.File {
		// Hadoop's checksums and the metadata of macOS are hidden files.
		if member.UncompressedSize64 == 0 || strings.HasPrefix(path.Base(member.Name), ".") || l.findings.Full() {
			continue
		}
		err = l.readMember(file, t, member)
		if err != nil {
			return fmt.Errorf("%s: %w", format.Quote(member.Name), err)
		}
	}
	if !t.HasDates {
		l.findings.Warnf(file.Source(), "no-apps", "this zip adds no Spark log")
	}
	return nil
}

func (l *loader) readMember(file *format.File, t *jobs.Trace, member *zip.File) error {
	stored, err := member.Open()
	if err != nil {
		return err
	}
	content, isLog := l.limited(file, stored)
	if !isLog {
		// The member may be a log that Spark has compressed.
		data, err := readAll(content)
		if err != nil {
			return err
		}
		content, isLog, err = l.decompress(file, data)
		if err != nil {
			return err
		}
	}
	if !isLog {
		return errors.New("a zip may hold only Spark's event logs; unpack it, and give the files")
	}
	return l.spark.ReadStream(file, t, file.Name+"/"+member.Name, content)
}

func (l *loader) decompress(file *format.File, data []byte) (content io.Reader, isLog bool, err error) {
	content, err = unpack.Open(data)
	if err == nil {
		content, isLog = l.limited(file, content)
	}
	return content, isLog, err
}

// limited counts a stream against maxUnpackedBytes, and tells whether it is a Spark log.
func (l *loader) limited(file *format.File, stream io.Reader) (content io.Reader, isLog bool) {
	buffered := bufio.NewReader(countingReader{file.WithPauses(stream), &l.unpackedBytes})
	head, _ := buffered.Peek(history.SparkHeadBytes) // Each of these streams returns its error again on the next read.
	return buffered, history.StartsSparkLog(head)
}

func readAll(content io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(content, format.MaxFileBytes+1))
	if len(data) > format.MaxFileBytes {
		return nil, errTooLarge
	}
	return data, err
}

type countingReader struct {
	io.Reader
	total *int64
}

func (r countingReader) Read(into []byte) (int, error) {
	if *r.total > maxUnpackedBytes {
		return 0, fmt.Errorf("the files hold more than %d GiB when unpacked, which is the limit", maxUnpackedBytes>>30)
	}
	n, err := r.Reader.Read(into)
	*r.total += int64(n)
	return n, err
}
