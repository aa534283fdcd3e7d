package meter

import (
	"slices"
	"strings"
)

const (
	customSection = iota
	typeSection
	importSection
	functionSection
	tableSection
	memorySection
	globalSection
	exportSection
	startSection
	elementSection
	codeSection
	dataSection
	dataCountSection
	sectionKinds
)

var sectionOrder = []byte{
	typeSection, importSection, functionSection, tableSection, memorySection, globalSection,
	exportSection, startSection, elementSection, dataCountSection, codeSection, dataSection,
}

// The kinds of import and export.
const functionKind, memoryKind, globalKind = 0, 2, 3

const ownPrefix = "fairground:"

// split returns each section's content, or nil. It drops the custom ones.
func split(r *reader) (sections [sectionKinds][]byte) {
	for last := -1; len(r.rest) > 0; {
		id := r.byte()
		content := r.sized()
		if id == customSection {
			continue
		}
		place := slices.Index(sectionOrder, id)
		if place < 0 {
			unsupported("the section", int(id))
		} else if place <= last {
			refuse("its sections are out of order")
		}
		sections[id], last = content, place
	}
	return sections
}

type signature struct{ params, results []byte }

func (s signature) String() string {
	letter := func(t rune) rune {
		if t >= f64 {
			return rune("FfIi"[t-f64])
		}
		return 'r'
	}
	return strings.Map(letter, string(s.params)) + ":" + strings.Map(letter, string(s.results))
}

type rewriter struct {
	Module
	memoryPages int
	pause       func()

	// types has the original's, and then those that the meter adds.
	types         []signature
	originalTypes int
	// resultTypes gives, for several results, a type that has them and no parameters.
	resultTypes map[string]int
	// functions has the type of each original function, the imports first.
	functions       []int
	tables, globals int
	start           int
	complexity      int64
}

func (m *rewriter) rewrite(sections [sectionKinds][]byte) {
	if sections[codeSection] == nil && len(sections[functionSection]) > 1 {
		refuse("it is cut short")
	}
	var out [sectionKinds]writer
	section := func(id int, rewrite func(*reader, *writer)) {
		r := reader{sections[id]}
		if r.rest == nil {
			r.rest = []byte{0} // an empty list
		}
		rewrite(&r, &out[id])
		r.end()
	}
	section(typeSection, m.readTypes)
	section(importSection, m.rewriteImports)
	section(functionSection, m.rewriteFunctions)
	section(tableSection, m.rewriteTables)
	section(memorySection, m.rewriteMemory)
	section(globalSection, m.rewriteGlobals)
	if sections[startSection] != nil {
		section(startSection, func(r *reader, _ *writer) { m.start = r.index(len(m.functions), "function") })
	}
	section(exportSection, m.rewriteExports)
	section(elementSection, m.rewriteElements)
	section(codeSection, m.rewriteCode)
	section(dataSection, m.rewriteData)
	out[dataCountSection] = sections[dataCountSection]
	m.writeTypes(&out[typeSection])

	whole := writer(slices.Clone(preamble))
	for _, id := range sectionOrder {
		if out[id] != nil {
			whole.bytes(id)
			whole.sized(out[id])
		}
	}
	m.Code = whole
}

func (m *rewriter) readTypes(r *reader, _ *writer) {
	valueTypes := func() (types []byte) {
		for range r.count(maxArity, "parameters or results in one function") {
			types = append(types, r.valueType())
		}
		return types
	}
	for range r.count(maxTypes, "types") {
		if form := r.byte(); form != 0x60 {
			unsupported("the type", int(form))
		}
		m.types = append(m.types, signature{valueTypes(), valueTypes()})
	}
	m.originalTypes, m.resultTypes = len(m.types), map[string]int{}
	m.types = append(m.types, ownTypes...)
}

func (m *rewriter) writeTypes(w *writer) {
	w.u32(len(m.types))
	for _, t := range m.types {
		w.bytes(0x60)
		w.sized(t.params)
		w.sized(t.results)
	}
}

func (m *rewriter) rewriteImports(r *reader, w *writer) {
	write := func(module, name string, typeIndex int) {
		w.sized([]byte(module))
		w.sized([]byte(name))
		w.op(functionKind, typeIndex)
	}
	count := r.count(maxImports, "imports")
	w.u32(count + ownImports)
	for range count {
		module, name := string(r.sized()), string(r.sized())
		if r.byte() != functionKind || module == "fairground" {
			refuse("it imports %.60q from %.60q, which is not provided", name, module)
		}
		t := r.index(m.originalTypes, "type")
		m.functions, m.Imports = append(m.functions, t), append(m.Imports, Function{module, name, m.types[t].String()})
		write(module, name, t)
	}
	write("fairground", "refuel", m.originalTypes+plainType)
	write("fairground", "stop", m.originalTypes+takesType)
}

// moved is an original function's new index.
func (m *rewriter) moved(function int) int {
	if function < len(m.Imports) {
		return function
	}
	return function + ownImports
}

func (m *rewriter) function(r *reader) int { return m.moved(r.index(len(m.functions), "function")) }

func (m *rewriter) rewriteFunctions(r *reader, w *writer) {
	count := r.count(maxFunctions, "functions")
	w.u32(count + len(helperTypes))
	for range count {
		t := r.index(m.originalTypes, "type")
		m.functions = append(m.functions, t)
		w.u32(t)
	}
	for _, t := range helperTypes {
		w.u32(m.originalTypes + t)
	}
}

// capped copies the limits of a memory or a table, with a maximum of at most ceiling.
func capped(r *reader, w *writer, ceiling int) (initial int) {
	flags := r.byte()
	if flags > 1 {
		unsupported("a shared or 64-bit memory or table, of the kind", int(flags))
	}
	if initial = r.u32(); flags == 1 {
		ceiling = min(ceiling, r.u32())
	}
	w.op(1, initial)
	w.u32(ceiling)
	return initial
}

func (m *rewriter) rewriteTables(r *reader, w *writer) {
	m.tables = r.count(maxTables, "tables")
	w.u32(m.tables)
	for range m.tables {
		w.bytes(r.valueType())
		if entries := capped(r, w, maxTableEntries); entries > maxTableEntries {
			refuse("it starts with a table of %d entries, and the limit is %d", entries, maxTableEntries)
		}
	}
}

func (m *rewriter) rewriteMemory(r *reader, w *writer) {
	w.u32(1)
	if r.count(1, "memories") == 0 {
		w.bytes(1, 0, 0)
	} else if pages := capped(r, w, m.memoryPages); pages > m.memoryPages {
		refuse("it starts with %d MiB of memory, and the limit is %d MiB", (pages+pagesPerMiB-1)/pagesPerMiB, m.memoryPages/pagesPerMiB)
	}
}

func (m *rewriter) rewriteGlobals(r *reader, w *writer) {
	m.globals = r.count(maxGlobals, "globals")
	w.u32(m.globals + 2)
	for range m.globals {
		w.bytes(r.valueType(), r.byte())
		m.copyConstant(r, w)
	}
	for _, initial := range []int{0, stackWords} {
		w.bytes(i32, 1)
		w.constant(initial)
		w.bytes(opEnd)
	}
}

// copyConstant copies an initialiser. None may read a global, as none is imported.
func (m *rewriter) copyConstant(r *reader, w *writer) {
	code := r.byte()
	switch w.bytes(code); code {
	case opI32Const, opI64Const, opF32Const, opF64Const:
		w.bytes(r.literal(code)...)
	case opRefNull:
		w.bytes(r.valueType())
	case opRefFunc:
		w.u32(m.function(r))
	default:
		unsupported("in an initialiser the instruction", int(code))
	}
	if code = r.byte(); code != opEnd {
		unsupported("in an initialiser the instruction", int(code))
	}
	w.bytes(opEnd)
}

func (m *rewriter) rewriteExports(r *reader, w *writer) {
	var list writer
	export := func(name string, kind byte, index int) {
		list.sized([]byte(name))
		list.op(kind, index)
	}
	exportFunction := func(name string, index int) {
		m.Exports = append(m.Exports, Function{Name: name, Type: m.types[m.functions[index]].String()})
		export(name, functionKind, m.moved(index))
	}
	for range r.count(maxExports, "exports") {
		switch name := string(r.sized()); {
		case strings.HasPrefix(name, ownPrefix):
			refuse("it exports %.60q, a name that is kept for the meter", name)
		case r.byte() == functionKind:
			exportFunction(name, r.index(len(m.functions), "function"))
		default:
			r.u32()
		}
	}
	if m.start >= 0 {
		exportFunction(ownPrefix+"start", m.start)
	}
	export(ownPrefix+"memory", memoryKind, 0)
	export(ownPrefix+"fuel", globalKind, m.fuelGlobal())
	w.u32(len(m.Exports) + 2)
	w.bytes(list...)
}

func (m *rewriter) rewriteElements(r *reader, w *writer) {
	const notActive, namesTable, hasExpressions = 1, 2, 4
	count := r.count(maxSegments, "element segments")
	w.u32(count)
	for range count {
		flags := r.index(8, "the kind of segment")
		if w.u32(flags); flags&notActive == 0 {
			if flags&namesTable != 0 {
				w.u32(r.index(m.tables, "table"))
			}
			m.copyConstant(r, w)
		}
		if flags&(notActive|namesTable) != 0 && flags&hasExpressions != 0 {
			w.bytes(r.valueType())
		} else if flags&(notActive|namesTable) != 0 {
			w.u32(r.index(1, "the kind of element"))
		}
		entries := r.count(maxTableEntries, "entries in a segment")
		w.u32(entries)
		for range entries {
			if flags&hasExpressions != 0 {
				m.copyConstant(r, w)
			} else {
				w.u32(m.function(r))
			}
		}
	}
}

func (m *rewriter) rewriteData(r *reader, w *writer) {
	const passive, namesMemory = 1, 2
	count := r.count(maxSegments, "data segments")
	w.u32(count)
	for range count {
		flags := r.index(3, "the kind of segment")
		if w.u32(flags); flags == namesMemory {
			w.u32(r.index(1, "memory"))
		}
		if flags != passive {
			m.copyConstant(r, w)
		}
		w.sized(r.sized())
	}
}

func (m *rewriter) rewriteCode(r *reader, w *writer) {
	defined := m.functions[len(m.Imports):]
	if r.u32() != len(defined) {
		refuse("its functions and their bodies differ in number")
	}
	*w = make(writer, 0, 3*len(r.rest)/2)
	w.u32(len(defined) + len(helperTypes))
	b := body{rewriter: m}
	for i, t := range defined {
		if m.pause != nil && i%64 == 0 {
			m.pause()
		}
		w.sized(b.rewrite(m.types[t], r.sized()))
	}
	for _, helper := range m.helpers() {
		w.sized(helper)
	}
}
