package quote

import (
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestOrdinaryNamesStayAsTheyAre(t *testing.T) {
	for _, name := range []string{"a.in", "my tests/보드 1.in", `C:\tests\a.in`, "<stdin>"} {
		if Name(name) != name {
			t.Errorf("%s became %s", name, Name(name))
		}
	}
}

func FuzzQuotedTextIsInert(f *testing.F) {
	for _, seed := range []string{"a\n::error::x", "::stop", " ::stop", "##[group]", "###[[", "\x1b[2J\u009b\u202e\xff", strings.Repeat("한", 40)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, safe := range []string{Text(text), Name(text), Cut(text, int64(len(text))), "batch: " + Line(text)} {
			if !utf8.ValidString(safe) || strings.ContainsFunc(safe, func(r rune) bool { return !strconv.IsPrint(r) }) ||
				strings.HasPrefix(strings.TrimSpace(safe), "::") || strings.Contains(safe, "##[") {
				t.Errorf("%q became %q", text, safe)
			}
		}
		if back, err := strconv.Unquote(Text(text)); err != nil || back != text {
			t.Errorf("%q does not survive quoting", text)
		}
	})
}
