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

	"github.com/fairground-sim/fairground/core/internal/input/unpack"
	"github.com/fairground-sim/fairground/core/scenario"
)

// maxUnpackedBytes bounds what all of a run's compressed files hold. Spark's logs
// are read as a stream, so only they may be over MaxFileBytes.
const maxUnpackedBytes = 4 << 30

var errTooLarge = fmt.Errorf("it is over %d MiB when unpacked, which is the limit", MaxFileBytes>>20)

func isZip(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

func isPacked(data []byte) bool { return isZip(data) || unpack.Is(data) }

// parsePacked reads a compressed file, or a zip of Spark's logs as the History Server gives it.
func (l *loader) parsePacked(in *input) (sc *scenario.Scenario) {
	var err error
	if isZip(in.Data) {
		sc = l.parseTrace(in.Name, func(t *trace) { err = l.readZip(t, in.Data) })
	} else {
		sc, err = l.parseCompressed(in)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it is cut short")
	}
	if err != nil {
		l.findings.Errorf(scenario.Source{File: in.Name}, "syntax", "this compressed file cannot be read: %v", err)
		return nil
	}
	return sc
}

func (l *loader) parseCompressed(in *input) (sc *scenario.Scenario, err error) {
	content, isLog, err := l.open(in.Data)
	if err != nil {
		return nil, err
	} else if isLog {
		sc = l.parseTrace(in.Name, func(t *trace) { err = l.readLog(t, in.Name, content) })
		return sc, err
	}
	data, err := readWhole(content)
	if err != nil {
		return nil, err
	} else if isPacked(data) {
		return nil, errors.New("it holds another compressed file; unpack it once")
	}
	in.Data = data
	defer func() { in.Data = nil }()
	return l.parse(in), nil
}

func (l *loader) readZip(t *trace, data []byte) error {
	l.keepLogs()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	} else if slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "[Content_Types].xml" || f.Name == "content.xml" }) {
		return errors.New("it is a spreadsheet's or another office program's own; save it as CSV")
	}
	for _, member := range archive.File {
		// Hadoop's checksums and a Mac's notes are hidden files.
		if member.UncompressedSize64 == 0 || strings.HasPrefix(path.Base(member.Name), ".") || l.findings.Full() {
			continue
		}
		if err := l.readMember(t, member); err != nil {
			return fmt.Errorf("%s: %w", quoted(member.Name), err)
		}
	}
	if !t.dated {
		l.findings.Warnf(t.at, "no-apps", "this zip adds no Spark log")
	}
	return nil
}

func (l *loader) readMember(t *trace, member *zip.File) error {
	stored, err := member.Open()
	if err != nil {
		return err
	}
	content, isLog := l.metered(stored)
	if !isLog {
		data, err := readWhole(content)
		if err != nil {
			return err
		} else if content, isLog, err = l.open(data); err != nil {
			return err
		} else if !isLog {
			return errors.New("a zip may hold only Spark's event logs; unpack it, and give the files")
		}
	}
	return l.readLog(t, t.at.File+"/"+member.Name, content)
}

func (l *loader) open(data []byte) (content io.Reader, isLog bool, err error) {
	if content, err = unpack.Open(data); err == nil {
		content, isLog = l.metered(content)
	}
	return content, isLog, err
}

func (l *loader) metered(stream io.Reader) (content io.Reader, isLog bool) {
	buffered := bufio.NewReader(meter{pausingReader{stream, l.Pause}, &l.traces.unpacked})
	head, _ := buffered.Peek(logHeadBytes) // each of these streams gives its error again
	return buffered, isEventLog(head)
}

func readWhole(content io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(content, MaxFileBytes+1))
	if len(data) > MaxFileBytes {
		return nil, errTooLarge
	}
	return data, err
}

type meter struct {
	io.Reader
	total *int64
}

func (m meter) Read(into []byte) (int, error) {
	if *m.total > maxUnpackedBytes {
		return 0, fmt.Errorf("the files hold more than %d GiB when unpacked, which is the limit", maxUnpackedBytes>>30)
	}
	n, err := m.Reader.Read(into)
	*m.total += int64(n)
	return n, err
}
