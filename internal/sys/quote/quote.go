// Package quote makes users' text safe to show. What it returns is one line of
// printable UTF-8 that neither a terminal nor a CI runner takes for a command.
package quote

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Text puts text in quotes, with Go's escapes for anything unprintable.
func Text(text string) string { return defuse(strconv.Quote(text)) }

// Cut is Text for the start of something that is size bytes long in all.
func Cut(start string, size int64) string {
	const most = 64
	if size <= int64(len(start)) && size <= most {
		return Text(start)
	}
	start = start[:min(len(start), most)]
	for back := 1; back < utf8.UTFMax && back <= len(start); back++ {
		if last := start[len(start)-back:]; utf8.RuneStart(last[0]) && !utf8.FullRuneInString(last) {
			start = start[:len(start)-back]
			break
		}
	}
	return Text(start) + "... (" + strconv.FormatInt(size, 10) + " bytes)"
}

// Name returns an ordinary file name as it is, and any other in quotes.
func Name(name string) string {
	if name != "" && name[0] != ' ' && name[0] != ':' && Line(name) == name {
		return name
	}
	return Text(name)
}

// Line escapes what is unprintable in a message, and leaves the rest alone.
func Line(message string) string {
	var safe strings.Builder
	for len(message) > 0 {
		r, size := utf8.DecodeRuneInString(message)
		if strconv.IsPrint(r) && (r != utf8.RuneError || size > 1) {
			safe.WriteString(message[:size])
		} else {
			safe.WriteString(strings.Trim(strconv.Quote(message[:size]), `"`))
		}
		message = message[size:]
	}
	return defuse(safe.String())
}

func defuse(text string) string { return Defuse(text, `\x5b`) }

// Defuse breaks the marker that GitHub's and Azure's runners act on anywhere in a line, with an escape for its [.
func Defuse(text, bracket string) string {
	if !strings.Contains(text, "##") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "##[", "##"+bracket), "##vso[", "##vso"+bracket)
}

// Count returns "1 board" or "2 boards".
func Count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatInt(n, 10) + " " + noun
}

// List returns "a", "a or b" or "a, b or c", given the word before the last.
func List(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}
