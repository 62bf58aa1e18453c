package reply

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
)

// Decode undoes the escapes of a text that is a JSON string, or a list of them. Any other stays as it is.
func Decode(text []byte) []byte {
	if bytes.IndexByte(text, '\\') < 0 {
		return text
	}
	var one string
	if json.Unmarshal(text, &one) == nil {
		return []byte(one)
	}
	var list []string
	hasNull := bytes.Contains(text, []byte("null")) // which would become an empty string
	if !hasNull && json.Unmarshal(text, &list) == nil {
		return []byte(`["` + strings.Join(list, `", "`) + `"]`)
	}
	return text
}

// Pattern finds the answer within prose.
type Pattern struct{ expression *regexp.Regexp }

// ParsePattern reads a regular expression, in which a dot matches line ends too.
func ParsePattern(text string) (*Pattern, error) {
	if text == "" {
		return nil, errors.New("want a regular expression")
	}
	// The error should quote only what the user wrote.
	if _, err := regexp.Compile(text); err != nil {
		return nil, err
	}
	expression, err := regexp.Compile("(?s)" + text)
	return &Pattern{expression}, err
}

// maxMatches bounds the memory of a search, since package regexp can only list them all.
const maxMatches = 250_000

var (
	errNoMatch     = errors.New("nothing in it matches the pattern")
	errManyMatches = errors.New("the pattern matches it more than 250,000 times")
)

// Extract returns the last match, or its first group if the pattern has one.
func (p *Pattern) Extract(text []byte) ([]byte, error) {
	matches := p.expression.FindAllSubmatchIndex(text, maxMatches+1)
	switch {
	case len(matches) == 0:
		return nil, errNoMatch
	case len(matches) > maxMatches:
		return nil, errManyMatches
	}
	last, group := matches[len(matches)-1], min(1, p.expression.NumSubexp())
	start, end := last[2*group], last[2*group+1]
	if start < 0 {
		return nil, errNoMatch
	}
	return text[start:end], nil
}
