// Command optimizewasm rewrites a module that Go has built, so that it does the same in less time.
// docs/dev/architecture.md says why. The module must have a name section, which is then removed.
package main

import (
	"encoding/binary"
	"log"
	"os"
	"regexp"
)

const (
	customSection, importSection, codeSection = 0, 2, 10
	functionNames                             = 1
	headerBytes                               = 8
)

var simulator = regexp.MustCompile(`core_internal_(yarn|resource|storm|record)`)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: optimizewasm IN.wasm OUT.wasm")
	}
	module, err := os.ReadFile(os.Args[1])
	if err == nil {
		err = os.WriteFile(os.Args[2], optimize(module, simulator), 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}

type section struct {
	id      byte
	content cursor
}

// optimize inlines copies only in the hot functions, because that makes them longer.
// It panics on a module that Go's linker would not write.
func optimize(module []byte, hot *regexp.Regexp) []byte {
	var sections []section
	var names map[int]string
	imported := 0
	for c := cursor(module[headerBytes:]); len(c) > 0; {
		s := section{c.take(1)[0], c.sized()}
		content := s.content
		switch s.id {
		case customSection:
			if string(content.sized()) == "name" {
				names = readNames(content)
			}
			continue
		case importSection:
			imported = content.number() // Go imports only functions.
		}
		sections = append(sections, s)
	}
	deferReturn := -1
	for index, name := range names {
		if name == "runtime.deferreturn" {
			deferReturn = index
		}
	}
	if deferReturn < 0 {
		panic("the module has no names: link it without -s")
	}

	out := module[:headerBytes:headerBytes]
	for _, s := range sections {
		if s.id == codeSection {
			count := s.content.number()
			code := binary.AppendUvarint(nil, uint64(count))
			for i := range count {
				code = appendSized(code, optimizeFunction(s.content.sized(), deferReturn, hot.MatchString(names[imported+i])))
			}
			s.content = code
		}
		out = appendSized(append(out, s.id), s.content)
	}
	return out
}

func readNames(c cursor) map[int]string {
	names := map[int]string{}
	for len(c) > 0 {
		if kind, list := c.take(1)[0], c.sized(); kind == functionNames {
			for range list.number() {
				index := list.number()
				names[index] = string(list.sized())
			}
		}
	}
	return names
}

func optimizeFunction(body cursor, deferReturn int, isHot bool) []byte {
	rest := body
	groups, locals := rest.number(), 0
	start := rest
	for range groups {
		locals += rest.number()
		rest.take(1)
	}
	f, ok := split(decode(rest), deferReturn)
	if !ok {
		return body
	}
	declared := start[:len(start)-len(rest)]
	if !isHot {
		return f.appendTo(append(binary.AppendUvarint(nil, uint64(groups)), declared...))
	}
	// A function that can be resumed has one parameter.
	for i := range f.segments {
		f.segments[i].code = inlineCopies(f.segments[i].code, 1+locals)
	}
	out := append(binary.AppendUvarint(nil, uint64(groups+1)), declared...)
	return f.appendTo(append(out, 2, typeI32))
}
