package rows

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"

	"batch/internal/io/cases"
	"batch/internal/io/syntax"
)

// jsonSplitter checks that a line is one JSON object, and finds the values at some
// paths. Beyond JSON it takes NaN and Infinity, which Python writes.
//
// Each method takes the index at which a part starts, and returns the index after
// it, or malformed. That is an index which holds nothing, so what follows fails too.
type jsonSplitter struct {
	Dialect
	wanted    []wantedKey
	paths     int
	namesGoal func(key string) bool // or nil
	isGoalKey map[string]bool

	text   []byte // up to the end of the line
	row    *split
	unused split
}

const malformed = -1

// wantedKey is a node in the tree of paths.
type wantedKey struct {
	name   string
	field  int // or -1
	within []wantedKey
}

func newJSONSplitter(p *Plan) *jsonSplitter {
	j := &jsonSplitter{Dialect: p.Dialect, paths: len(p.Paths), namesGoal: p.NamesGoal, isGoalKey: map[string]bool{}}
	for field, path := range p.Paths {
		keys := &j.wanted
		for depth, name := range path {
			i := slices.IndexFunc(*keys, func(k wantedKey) bool { return k.name == name })
			if i < 0 {
				i, *keys = len(*keys), append(*keys, wantedKey{name: name, field: -1})
			}
			if depth == len(path)-1 {
				(*keys)[i].field = field
			}
			keys = &(*keys)[i].within
		}
	}
	return j
}

func (j *jsonSplitter) split(row *split, text []byte, start int, atEnd bool) {
	j.splitLine(row, text, start, j.paths, atEnd)
	j.splitObject(row, text, start)
}

// splitObject finds the fields between an index and the row's end.
func (j *jsonSplitter) splitObject(row *split, text []byte, start int) {
	j.text, j.row = text[:row.End], row
	at := j.space(start)
	if j.at(at) != '{' {
		const byteOrderMark = string(syntax.ByteOrderMark) // of one of several joined files
		at = len(j.text) - len(bytes.TrimPrefix(j.text[at:], []byte(byteOrderMark)))
	}
	if j.at(at) != '{' && isBlank(j.text[at:]) {
		row.Form = cases.NoFields
		return
	}
	end := malformed
	if j.at(at) == '{' {
		end = j.object(at, 1, j.wanted)
	}
	if end == malformed || j.space(end) < len(j.text) && !isBlank(j.text[end:]) {
		row.Form, row.problem = cases.Malformed, "its line is not one JSON object"
		if end != malformed && j.at(j.space(end)) == '{' {
			row.problem, row.losesSync = "its line holds more than one JSON object", true
		} else if row.losesSync {
			row.problem = fmt.Sprintf("its JSON is nested deeper than %d", MaxDepth)
		}
		return
	}
	row.End = int32(end - 1)
	if j.space(at+1) == end-1 {
		row.Form = cases.NoFields
	}
}

// at returns 0 past the end of the line.
func (j *jsonSplitter) at(i int) byte {
	if uint(i) < uint(len(j.text)) {
		return j.text[i]
	}
	return 0
}

func (j *jsonSplitter) space(i int) int {
	for c := j.at(i); c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n'); c = j.at(i) {
		i++
	}
	return i
}

func (j *jsonSplitter) value(i, depth int, wanted []wantedKey) int {
	switch c := j.at(i); {
	case c == '"':
		return j.str(i)
	case isDigit(c):
		return j.number(i)
	case (c == '{' || c == '[') && depth == MaxDepth:
		j.row.losesSync = true
		return malformed
	case c == '{':
		return j.object(i, depth+1, wanted)
	case c == '[':
		return j.array(i, depth+1)
	case c == '-' && isDigit(j.at(i+1)):
		return j.number(i + 1)
	}
	for _, word := range [...]string{"null", "true", "false", "NaN", "Infinity", "-Infinity"} {
		if bytes.HasPrefix(j.text[i:], []byte(word)) {
			return i + len(word)
		}
	}
	return malformed
}

// skipValue is value on its own, for a line that is not being split.
func (j *jsonSplitter) skipValue(line []byte, i, depth int) int {
	j.text, j.row = line, &j.unused
	j.unused.goals = j.unused.goals[:0]
	if end := j.value(i, depth, nil); len(j.unused.goals) == 0 {
		return end
	}
	return malformed // the plain reader must look at it
}

func (j *jsonSplitter) object(i, depth int, wanted []wantedKey) int {
	i = j.space(i + 1)
	if j.at(i) == '}' {
		return i + 1
	}
	for j.at(i) == '"' {
		keyEnd := j.str(i)
		colon := j.space(keyEnd)
		if j.at(colon) != ':' {
			break
		}
		key, start := j.find(wanted, j.text[i:keyEnd]), j.space(colon+1)
		end := j.member(key, start, depth)
		if key == nil && j.isGoal(j.text[i:keyEnd]) {
			j.row.goals = append(j.row.goals, span(start, end))
		}
		if i = j.space(end); j.at(i) != ',' {
			return j.past('}', i)
		}
		i = j.space(i + 1)
	}
	return malformed
}

// members yields each key, with its quotes, and its value in the first object from some index on, which is valid.
func members(text []byte, from int32) iter.Seq2[[]byte, cases.Span] {
	return func(yield func([]byte, cases.Span) bool) {
		j := jsonSplitter{text: text, row: new(split)}
		for i := j.space(int(from) + bytes.IndexByte(text[from:], '{') + 1); j.at(i) == '"'; {
			keyEnd := j.str(i)
			start := j.space(j.space(keyEnd) + 1)
			end := j.value(start, 0, nil)
			if !yield(text[i:keyEnd], span(start, end)) {
				return
			}
			i = j.space(j.space(end) + 1)
		}
	}
}

func (j *jsonSplitter) isGoal(quoted []byte) bool {
	const mostKept = 1 << 10
	if j.namesGoal == nil {
		return false
	}
	isGoal, known := j.isGoalKey[string(quoted)]
	if !known {
		if isGoal = j.namesGoal(string(j.Unquote(quoted))); len(j.isGoalKey) < mostKept && len(quoted) < mostKept {
			j.isGoalKey[string(quoted)] = isGoal
		}
	}
	return isGoal
}

// member reads the value of a key, which is nil unless it is wanted.
func (j *jsonSplitter) member(key *wantedKey, i, depth int) int {
	if key == nil {
		return j.value(i, depth, nil)
	}
	j.forget(key.within) // of two equal keys, the last counts
	end := j.value(i, depth, key.within)
	if key.field >= 0 && end != malformed {
		j.row.fields[key.field] = span(i, end)
	}
	return end
}

func (j *jsonSplitter) forget(keys []wantedKey) {
	for _, key := range keys {
		if key.field >= 0 {
			j.row.fields[key.field] = cases.Span{}
		}
		j.forget(key.within)
	}
}

func (j *jsonSplitter) find(wanted []wantedKey, quoted []byte) *wantedKey {
	if len(wanted) == 0 {
		return nil
	}
	name := quoted[1 : len(quoted)-1]
	if slices.Contains(name, '\\') {
		name = j.Unquote(quoted)
	}
	for i := range wanted {
		if wanted[i].name == string(name) {
			return &wanted[i]
		}
	}
	return nil
}

func (j *jsonSplitter) array(i, depth int) int {
	i = j.space(i + 1)
	if j.at(i) == ']' {
		return i + 1
	}
	for {
		if i = j.space(j.value(i, depth, nil)); j.at(i) != ',' {
			return j.past(']', i)
		}
		i = j.space(i + 1)
	}
}

func (j *jsonSplitter) past(bracket byte, i int) int {
	if j.at(i) != bracket {
		return malformed
	}
	return i + 1
}

func (j *jsonSplitter) str(i int) int {
	for i++; ; {
		i = plainRun(j.text, i)
		switch c := j.at(i); {
		case c == '"':
			return i + 1
		case c != '\\':
			return malformed
		case j.at(i+1) == 'u' && i+6 <= len(j.text) && len(bytes.Trim(j.text[i+2:i+6], "0123456789abcdefABCDEF")) == 0:
			i += 6
		case bytes.IndexByte([]byte(`"\/bfnrt`), j.at(i+1)) >= 0:
			i += 2
		default:
			return malformed
		}
	}
}

// plainRun returns the index of the first quote, backslash or control character from i on.
func plainRun(text []byte, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if marks := notPlain(binary.LittleEndian.Uint64(text[i : i+8])); marks != 0 {
			return i + firstMarked(marks)
		}
	}
	for i < len(text) && text[i] != '"' && text[i] != '\\' && text[i] >= ' ' {
		i++
	}
	return i
}

func notPlain(word uint64) uint64 {
	return firstEqual(word, '"') | firstEqual(word, '\\') | firstBelow(word, ' ')
}

func isDigit(c byte) bool { return c-'0' < 10 }

// digits reads one or more.
func (j *jsonSplitter) digits(i int) int {
	if !isDigit(j.at(i)) {
		return malformed
	}
	for isDigit(j.at(i)) {
		i++
	}
	return i
}

func (j *jsonSplitter) number(i int) int {
	if j.at(i) == '0' {
		i++
	} else {
		i = j.digits(i)
	}
	if j.at(i) == '.' {
		i = j.digits(i + 1)
	}
	if c := j.at(i); c == 'e' || c == 'E' {
		i++
		if sign := j.at(i); sign == '+' || sign == '-' {
			i++
		}
		i = j.digits(i)
	}
	return i
}
