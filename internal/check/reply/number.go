package reply

import "bytes"

// huge is more than any count of moves, and stands for every larger number.
const huge = 1 << 50

func leadingDigits(text []byte) (digits, rest []byte) {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

func valueOf(digits []byte) (value int64) {
	for _, digit := range digits {
		value = min(10*value+int64(digit-'0'), huge)
	}
	return value
}

func (c *cursor) takeCount() int64 {
	digits, _ := leadingDigits(c.ahead())
	count := valueOf(digits)
	c.skip(len(digits))
	return count
}

// takeWhole reads a number such as 31, 31.0 or 3.10E+01. It works on the digits, since
// 6.00000000000000001 is 6 as a float.
func (c *cursor) takeWhole() (value int64, isWhole bool) {
	text := c.ahead()
	integer, rest := leadingDigits(text)
	var fraction []byte
	if len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) {
		fraction, rest = leadingDigits(rest[1:])
	}
	exponent, rest := cutExponent(rest)

	var room [32]byte
	digits := append(append(room[:0], integer...), fraction...)
	significant := bytes.TrimRight(digits, "0")
	zeros := int64(len(integer)-len(significant)) + exponent // that follow the significant digits
	value = valueOf(significant)
	for ; zeros > 0 && 0 < value && value < huge; zeros-- {
		value = min(10*value, huge)
	}
	c.skip(len(text) - len(rest))
	return value, len(integer) > 0 && (zeros >= 0 || value == 0)
}

// cutExponent reads e5, E+01 or e-1, if a text starts with one.
func cutExponent(text []byte) (exponent int64, rest []byte) {
	if len(text) < 2 || Lower(text[0]) != 'e' {
		return 0, text
	}
	rest, isNegative := bytes.CutPrefix(text[1:], []byte("-"))
	if !isNegative {
		rest = bytes.TrimPrefix(rest, []byte("+"))
	}
	digits, rest := leadingDigits(rest)
	switch {
	case len(digits) == 0:
		return 0, text
	case isNegative:
		return -valueOf(digits), rest
	}
	return valueOf(digits), rest
}
