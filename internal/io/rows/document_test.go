package rows

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"testing"
	"testing/iotest"
)

// FuzzMarkedListEqualsTheLibrary holds that the marks lose no byte, and part a list into its elements.
func FuzzMarkedListEqualsTheLibrary(f *testing.F) {
	for _, text := range []string{`[]`, ` [ {"a": [1, "]"]} ,` + "\n" + `2,"\u001e"] `, `[1,]`, `[1 2]`, `[{"a": 1}`, "[1]\x1e", `[1] x`} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		document := Document{Nesting: InList}
		marked, err := io.ReadAll(document.Marked(iotest.OneByteReader(bytes.NewReader(text))))
		var unmarked []byte
		var got, want []json.RawMessage
		for piece := range bytes.SplitSeq(marked, []byte{endMark}) {
			piece, isGlue := bytes.CutPrefix(piece, []byte{glueMark})
			unmarked = append(unmarked, piece...)
			if !isGlue && len(piece) > 0 {
				got = append(got, bytes.TrimLeft(piece, JSONSpace+","))
			}
		}
		if !bytes.HasPrefix(text, unmarked) || err == nil && len(unmarked) < len(text) {
			t.Fatalf("got %q back, and %v", unmarked, err)
		}
		if err == nil && !isSequenceOfValues(text) {
			t.Fatal("invalid JSON is accepted")
		}
		if json.Unmarshal(text, &want) != nil || want == nil {
			return
		}
		if err != nil || !slices.EqualFunc(got, want, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
			t.Fatalf("got %q and %v, want %q", got, err, want)
		}
	})
}

// isSequenceOfValues also allows the end of a code fence, and a closing Ctrl-Z or the like.
func isSequenceOfValues(text []byte) bool {
	mayClose := func(r rune) bool { return r == '`' || isBlank([]byte(string(r))) }
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimRightFunc(text, mayClose)))
	for {
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}
