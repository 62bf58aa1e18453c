package reply

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"testing"

	"batch/internal/format"
	"batch/internal/puzzle"
	"batch/internal/reference"
)

// roomy has its blank in the middle, so that short paths are legal.
var roomy, roomySize = puzzle.Square(9).Ordered(40), puzzle.Square(9)

// meaning words what a reply is read as. A path is told by its length, and by whether it is the one given.
func meaning(r *Reader, text, path string, more func([]byte) []byte) string {
	r.Start(roomySize, roomy, []byte(path))
	switch kind := r.Read([]byte(text), more); {
	case kind == Number:
		return fmt.Sprint(r.Number)
	case kind == Path && (r.Differs || r.IllegalAt > 0 || r.Moves != int64(len(path))):
		return fmt.Sprint("another path of ", r.Moves)
	case kind == Path && r.HasNumber && r.Number != r.Moves:
		return "another length"
	case kind == Path:
		return "path"
	default:
		return map[Kind]string{Unreadable: "unreadable", Empty: "empty", Unsolvable: "unsolvable"}[kind]
	}
}

func expect(t *testing.T, r *Reader, path string, texts map[string][]string) {
	t.Helper()
	for want, all := range texts {
		for _, text := range all {
			if got := meaning(r, text, path, nil); got != want {
				t.Errorf("%q is %s, want %s", text, got, want)
			}
		}
	}
}

func TestNumbers(t *testing.T) {
	expect(t, &Reader{}, "", map[string][]string{
		"6": {
			"6", " 06\t", "6.", "**6**.", "__6__", "[6],", "“6”", "`6`", "\ufeff6", "6。", "6.0", "6.00.", "0.6e1", "60E-1", "6e+00", "6 moves", "6Steps.", "6 move(s)", "moves 6",
			"Moves = 6", "moves=6", "[Answer]:\n6", "Case #1: 6", "Case-1: 6", "**Answer:** 6", "Minimum number of moves = 6", "I'd say we'll need: 6", `{"moves": 6}`, "答案：6", "\nNo. of moves: 6", "Below is the answer: 6", "MOVES: 6",
		},
		"31": {"3.10E+01"}, "0": {"0", "-0", "0.0e-5", "0e99"}, "60": {"6e1", "60.0"}, "-6": {"-6", "−6"},
		fmt.Sprint(huge): {"1e99999999999999999999", "18446744073709551622"},
		"unsolvable":     {"-1", "−1", "-1.0", "-1 moves", "Moves: -1", "**Impossible**", "UNSOLVABLE.", "not solvable", "This puzzle is not solvable."},
		"empty":          {"", " ", `""`, "[]", "Moves:", "**Moves:**"},
		"unreadable": {
			".6", ">6", "<6", "!=6", "=6", "≥6", "~6", "–6", "- 6", "6-", "6+", "6!", "6?", "6%", "6..", "6.5", "6.00000000000000000001", "6e-1", "6e", "6e+", "6 6", "6,0", "1/6", "5:6", "6²", "$6$",
			"6 cats", "6 moves moves", "moves", "not 6", "not", "this is not solvable", "unsolvables", "unsolvable 6", "6 u", "**", ".", "\xff6", "6\x00", "-", "--1",
			"At least: 6", "at_most = 6", "atLeast: 6", "lowerBound: 6", "More than: 6", "Max: 6", "Moves >= 6", "moves != 6", "moves ! = 6", "moves -= 6", "Moves => 6", "Moves ≤: 6",
			"isUnsolvable=6", "numMovesAtLeast = 6", "moves ＞= 6", "moves ！= 6", "Below: 6", "Moves not = 6", "Cannot be solved: 6", "Unsolvable: 6", "Not solvable: 6", "No solution: 6", "-1 or: 6", "Up: 6", "after 'u': 6", "Moves: 5 Time: 6", "It is 5.\nNodes: 6",
		},
	})
}

func TestPaths(t *testing.T) {
	expect(t, &Reader{WantsPath: true}, "uurd", map[string][]string{
		"path": {
			"uurd", "UURD.", "Up, up, RIGHT, down", "u2rd", "Up2 r1 d", "['U', 'U', 'R', 'D']", "u;u;r;d;", "u-u-r-d", "u — u -- r – d", "u|u/r.d", "U -> U --> R => D", "u→u ⇒ r ==> d", "'u' > 'u' > rd",
			"- Up\n- Up\n- Right\n- Down", "* Up\n* Up\n* Right\n* Down", "Up. Up. Right. Down.", "4 U U R D", "4.0, uurd", "4 moves uurd", "4. uurd", "[Answer]:\nUp, Up, Right, Down", "Case 1: 4 uurd",
			"- Up,\n- Up,\n- Right,\n- Down", "u---u - - r,-d", "u ➡ u ➡\ufe0f rd", "The path is below:\nuurd",
		},
		"another length":    {"5 uurd", "0 uurd"},
		"another path of 0": {"0", "0 moves"},
		"another path of 4": {"uurr"}, "another path of 99": {"u99"},
		"unsolvable": {"-1", "Path: impossible"},
		"unreadable": {
			"uu→d→", "→uurd", "u, u, →, r, d", "u u, → r d", "u u →, r d", "u u → → r d", "u ↑ u r d", "u ← u r d", "uurd-", "-uurd", "uurd...", "uurd?", `u u \r d`, "u0 uurd", "u2.0rd", "uurd 4", "u 2 r d",
			"4", "4uurd", "4(uurd)", "4.5 uurd", "-4 uurd", "4 4 uurd", "upup r d", "uurdx", "uu: rd", "moveUp: uurd", "Go ← then: uurd", "- u\n- u\n- →\n- r\n- d", "Up: urd", "uurd (4 moves)",
		},
	})
	expect(t, &Reader{WantsPath: true, Notation: format.Tile}, "uurd", map[string][]string{"path": {"ddlu", "down2 left up"}})
	expect(t, &Reader{WantsPath: true, Notation: format.Numbers}, "ur", map[string][]string{
		"path":              {"32 33", "[32.0, 33.0]", "[32., 33.]", "32-33", "32 -> 33", "Case 1: 32 33"},
		"another path of 3": {"2 32 33"},
		"unsolvable":        {"-1"},
		"unreadable":        {"32.33", "32 .33", "-32 33", "32, -33", "32 33 moves", "ur"},
	})
}

// plainMeaning reads a text as a person would, with no grammar: it fails on any sign that could change an answer.
func plainMeaning(text string, wantsPath bool) (meant string, isClear bool) {
	text = strings.ToLower(text)
	if !wantsPath {
		found := plainNumber.FindStringSubmatch(text)
		if found == nil {
			return "", false
		}
		value, _ := new(big.Rat).SetString(strings.ReplaceAll(found[1], "−", "-"))
		return value.RatString(), true
	}
	found := plainPath.FindStringSubmatch(text)
	if found == nil || arrowAsMove.MatchString(text) {
		return "", false
	}
	for _, move := range plainMove.FindAllStringSubmatch(found[2], -1) {
		times := 1
		_, _ = fmt.Sscanf(move[2], "%d", &times)
		meant += strings.Repeat(move[1][:1], min(times, 99))
	}
	length, isStated := new(big.Rat).SetString(found[1])
	return meant, !isStated || length.RatString() == fmt.Sprint(len(meant))
}

var (
	plainNumber = regexp.MustCompile(`^[ ,*"()]*(?:moves?[ ,*"()]*)?([-−]?\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?:moves?|[ ,*"().])*$`)
	plainPath   = regexp.MustCompile(`^[ ,*"()]*(?:(\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?:moves?|[ ,*"().])+)?(?:- [ ,*"()]*)?((?:(?:up|down|left|right|[udlr])\d*|[-– ,*"().>→/])+)$`)
	plainMove   = regexp.MustCompile(`(up|down|left|right|[udlr])(\d*)`)
	arrowAsMove = regexp.MustCompile(`^[^udlr]*[>→]|[>→][^udlr]*($|[,>→])|,[^udlr]*[>→]`)
)

func TestNoTextIsRightThatMeansAnotherAnswer(t *testing.T) {
	pieces := strings.Split(`0|1|2|6|.|.|e|-|−|–|+|>|<|!|?|~|≥|%|/|\|^|→|->|↑|←| | |,|*|"|(|)|u|r|d|up|right|moves|not|or|x|é|²`, "|")
	random, right := reference.Random(1), 0
	for range 300_000 {
		r := &Reader{WantsPath: random.IntN(2) == 0}
		starts, answer, want := []string{"6", "6.0", "6 moves", "16", "-6", "0.6", "6e1"}, "6", "6"
		if r.WantsPath {
			starts, answer, want = []string{"uurd", "u u r d", "u2, r, d", "4 up up right down", "u -> u -> r -> d", "u r d", "u u d"}, "uurd", "path"
		}
		text := starts[random.IntN(len(starts))]
		for range 1 + random.IntN(3) {
			at := random.IntN(len(text) + 1)
			text = text[:at] + pieces[random.IntN(len(pieces))] + text[min(len(text), at+random.IntN(3)/2):]
		}
		if meaning(r, text, answer, nil) != want {
			continue
		}
		right++
		if meant, isClear := plainMeaning(text, r.WantsPath); !isClear || meant != answer {
			t.Fatalf("%q passes for %s, but means %q", text, answer, meant)
		}
	}
	if right < 5000 {
		t.Errorf("only %d texts were right", right)
	}
}

func FuzzPiecesAreReadAsTheWhole(f *testing.F) {
	for _, seed := range []string{"Case 1: 4 U -> Up, r1 d.", "3.10E+01 moves", "[32.0, 33]", "not solvable", "left ", "0", "“"} {
		for which := range uint8(4) {
			f.Add(seed, uint16(1), which)
			f.Add(seed, uint16(5000), which)
		}
	}
	f.Fuzz(func(t *testing.T, text string, times uint16, which uint8) {
		r := &Reader{WantsPath: which%4 > 0, Notation: format.Notations()[which%3]}
		text = strings.Repeat(text[:min(len(text), 40)], int(times))
		rest := text
		more := func(unread []byte) []byte {
			piece := rest[:min(len(rest), LookAhead-len(unread))]
			rest = rest[len(piece):]
			return append(unread, piece...)
		}
		if whole, pieces := meaning(r, text, "uurd", nil), meaning(r, string(more(nil)), "uurd", more); whole != pieces {
			t.Errorf("%.80q is %s whole, and %s in pieces", text, whole, pieces)
		}
	})
}

func TestDecode(t *testing.T) {
	for text, want := range map[string]string{
		`"a:\n\u0036"`: "a:\n6", `["u", "\r"]`: "[\"u\", \"\r\"]", `u\r`: `u\r`, `["\r", 1]`: `["\r", 1]`, `["\r", null]`: `["\r", null]`,
	} {
		if got := Decode([]byte(text)); string(got) != want {
			t.Errorf("%s: %q", text, got)
		}
	}
}

func TestExtract(t *testing.T) {
	for letters, want := range map[int]error{maxMatches: nil, maxMatches + 1: errManyMatches} {
		if _, err := reference.Must(ParsePattern("u")).Extract([]byte(strings.Repeat("u", letters))); !errors.Is(err, want) {
			t.Errorf("%d matches: %v", letters, err)
		}
	}
	for pattern, want := range map[string]string{`\d+`: "22 true", `<(.*?)>`: "b\n22 true", `(\w) (\d)`: "a true", `<(a)?`: " false", `!`: " false", `^x()`: " true"} {
		answer, err := reference.Must(ParsePattern(pattern)).Extract([]byte("x <a 1> <b\n22>"))
		if got := fmt.Sprint(string(answer), " ", err == nil); got != want {
			t.Errorf("%s: %q", pattern, got)
		}
	}
}
