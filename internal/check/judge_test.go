package check

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	stdio "io"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"batch/internal/answer"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/report"
	"batch/internal/solve"
)

var engine = solve.NewEngine(solve.Config{Workers: 2})

// run judges an output, and also returns the right one.
func run(name, input string, output stdio.Reader, adjust func(*Rules)) (Score, string) {
	return runWith(func(r Rules) Judge { return NewWords(output, "out", r) }, name, input, adjust)
}

func runWith(newJudge func(Rules) Judge, name, input string, adjust func(*Rules)) (Score, string) {
	f, _ := format.Named(name)
	var options io.Options
	options.Name = "in"
	options.Format, options.Shape, options.Paired = f, f.Shape, f.Paired
	source := reference.Must(io.Open(strings.NewReader(input), options))
	rules := Rules{Goal: f.Goal, OwnGoals: f.Paired, Wording: f.Wording, Paths: f.Paths, MaxShown: 10}
	adjust(&rules)
	j, right, wording := newJudge(rules), "", answer.Wording{Wording: rules.Wording}
	request := answer.Request{Goal: rules.Goal, OwnGoals: f.Paired, Need: wording.Need(), Workers: 1, NewWriter: wording.Writers(), KeepParts: true}
	reference.Check(answer.Run(context.Background(), engine, source, request, func(c *answer.Chunk) error {
		right += string(c.Text)
		return j.Check(c)
	}))
	reference.Check(j.Finish())
	return j.Score(), right
}

func lenient(*Rules) {}
func exact(r *Rules) { r.ExactCase, r.ExactSpacing = true, true }

const (
	solved, near, stuck = "1 2 3 4 5 6 7 8 x\n", "1 5 2 4 3 x 7 8 6\n", "2 1 3 4 5 6 7 8 x\n"
	pairs               = "3\n12X453786\n12345678X\n12345678X\n12345678X\n21345678X\n12345678X\n"
)

func TestVerdicts(t *testing.T) {
	optimal := func(r *Rules) { r.Paths = format.AnyShortest }
	uva := func(r *Rules) {
		f, _ := format.Named("uva10181")
		r.Wording, r.Paths = f.Wording, f.Paths
	}
	for _, c := range []struct {
		format, input, output string
		rules                 func(*Rules)
		wrong                 int64
		says                  string
	}{
		{"acwing845", near + stuck, "\ufeff 5\t-1", lenient, 0, ""},
		{"acwing845", near + stuck, "05\n-1\n", lenient, 1, `out:1: expected 5, found "05" (board 1 at in:1: 1 5 2 4 3 0 7 8 6)`},
		{"acwing845", near + stuck, "5\n", lenient, 1, "output ends after 1 of 2 boards"},
		{"acwing845", near, "5\n5\n6\n", lenient, 1, "more answers than boards"},
		{"acwing845", near + stuck, "5\n-1\n", exact, 0, ""},
		{"acwing845", near + stuck, "5\r\n-1\n", exact, 1, "whitespace"},
		{"acwing845", near + stuck, "5\n-1", exact, 1, "whitespace"},
		{"acwing845", near + stuck, "5\n-1\n\n", exact, 1, "whitespace"},
		{"poj1077", solved + near + solved, "LURDD", lenient, 0, ""},
		{"poj1077", solved + near + solved, "\nLURDD\n\n", exact, 1, "letter case"},
		{"poj1077", solved + near + solved, "ud\nlurdd\nlr\n", exact, 0, ""},
		{"poj1077", solved + near, "ud lurdd", optimal, 1, "it takes 2 moves, not 0"},
		{"poj1077", near, "lurd", lenient, 1, "does not reach the goal"},
		{"poj1077", near, "lllurdd", lenient, 1, "move 3 leaves the board"},
		{"poj1077", near + stuck, "unsolvable lurdd", lenient, 2, `expected a path such as lurdd, found "unsolvable"`},
		{"poj1077", near + near, "This puzzle is not solvable.\nLURDD\n", uva, 1, `found "This"`},
		{"poj1077", stuck + near, "LURDD\nLURDD\n", uva, 1, "expected This puzzle is not solvable."},
		{"poj1077", near, strings.Repeat("LR", 22) + "LURDD", uva, 0, ""},
		{"poj1077", near, strings.Repeat("LR", 23) + "LURDD", uva, 1, "51 moves, more than 50"},
		{"hdu3567", pairs, "case 1: 2 DD case 2: 0 case 3: -1", lenient, 0, ""},
		{"hdu3567", pairs, "Case 1: 2\nCase 2: 0\n\nCase 3: -1\n\n", lenient, 1, "the path is missing"},
		{"hdu3567", pairs, "Case 1: 2\ndd\nCase 2: 0\n\nCase 3: 1\nd\n", lenient, 1, "expected Case 3: -1"},
		{"hdu3567", "1\n23415X768\n12345678X\n", "Case 1: 19\nullddrurdllurdruldr\n", lenient, 1, "alphabetically first"},
	} {
		checker, _ := run(c.format, c.input, strings.NewReader(c.output), c.rules)
		report := (&Result{Input: "in", Output: "out", Score: checker}).Mismatches()
		if checker.Wrong != c.wrong || !strings.Contains(report, c.says) {
			t.Errorf("%s %q: want %d wrong and %q, got\n%s", c.format, c.output, c.wrong, c.says, report)
		}
	}
}

func TestWalkEqualsReplay(t *testing.T) {
	r := reference.Random(1)
	var w walk
	for range 20_000 {
		shape := puzzle.Shape{Rows: 2 + r.IntN(9), Cols: 2 + r.IntN(9)}
		b, path := reference.Shuffled(r, shape), make([]byte, r.IntN(30))
		for i := range path {
			path[i] = "dlru"[r.IntN(4)]
		}
		w = walk{}
		w.reset(shape, format.Wording{}.Notation)
		w.follow(path)
		end := reference.Replay(shape, b, string(path))
		if end == nil && !strings.Contains(w.verdict(b, b).Why, "leaves") ||
			end != nil && (w.verdict(b, end).Why != "" || (w.verdict(b, b).Why == "") != slices.Equal(b, end)) {
			t.Fatalf("%v, %v, %s: %q", shape, b, path, w.verdict(b, b).Why)
		}
	}
}

type repeating string

func (r repeating) Read(p []byte) (int, error) {
	p = p[:len(p)/len(r)*len(r)]
	return copy(p, strings.Repeat(string(r), len(p)/len(r))), nil
}

func TestAnEndlessWordGetsAVerdict(t *testing.T) {
	for _, c := range [][2]string{{"acwing845", "99"}, {"poj1077", "\x00"}, {"poj1077", "l"}, {"hdu3567", "lr"}} {
		if checker, _ := run(c[0], near+near, repeating(c[1]), lenient); checker.Wrong == 0 || !strings.Contains(checker.Shown[0].Found, "not read") {
			t.Errorf("%q: %+v", c, checker.Shown)
		}
	}
}

func TestAHugeWordTakesNoMemory(t *testing.T) {
	for _, pattern := range []string{"lr", "99", "\x00\xff", " \n"} {
		output := strings.NewReader(strings.Repeat(pattern, 6<<20) + "lurdd")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		c, _ := run("poj1077", near, output, lenient)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; (c.Wrong == 0) != (pattern == "lr" || pattern == " \n") || taken > 6<<20 {
			t.Errorf("%q: %d wrong, %d bytes taken", pattern, c.Wrong, taken)
		}
	}
}

// kinds judges lines of replies, and returns the kind of each.
func kinds(name, input, output string, notation format.Notation, plain bool) (all []Kind, score Score) {
	score, _ = runWith(func(r Rules) Judge { return NewLines(strings.NewReader(output), "out", r) }, name, input, func(r *Rules) {
		r.Wording.Notation, r.plain = notation, plain
		if plain {
			r.OnVerdict = func(_ *answer.Part, _ int, v *Verdict) { all = append(all, v.Kind) }
		}
	})
	return all, score
}

func TestALongLineIsReadInPieces(t *testing.T) {
	back := strings.Repeat("left, right, ", 200_000)
	output := back + "lurdd\n" + back + "lurdd?\n" + "?" + back + "\nlurdd\n" + strings.Repeat(" ", maxBlankSpace+2) + "lurdd\n" + back + "r"
	want := []Kind{Right, Unreadable, Unreadable, Right, Unreadable, Illegal}
	if got, _ := kinds("poj1077", strings.Repeat(near, 6), output, format.Blank, true); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheLongestPathIsRightOnALine(t *testing.T) {
	output := strings.Repeat("lr", maxPath/2) + strings.Repeat(" ", 4<<20) + "\n"
	if got, _ := kinds("poj1077", solved, output, format.Blank, true); !slices.Equal(got, []Kind{Right}) {
		t.Errorf("got %v", got)
	}
}

func TestAnEndlessLineGetsAVerdict(t *testing.T) {
	for pattern, want := range map[string]Kind{"lr": Longer, "l": Illegal, "?": Unreadable} {
		var got []Kind
		score, _ := runWith(func(r Rules) Judge { return NewLines(repeating(pattern), "out", r) }, "poj1077", near+near, func(r *Rules) {
			r.OnVerdict = func(_ *answer.Part, _ int, v *Verdict) { got = append(got, v.Kind) }
		})
		if !slices.Equal(got, []Kind{want, Missing}) || !strings.Contains(score.Shown[0].Found, "not read") {
			t.Errorf("%q: %v, %+v", pattern, got, score.Shown)
		}
	}
}

func TestEveryNotationOfAPathIsRightAndOfALongerOneToo(t *testing.T) {
	r, shape := reference.Random(2), puzzle.Square(3)
	distances := reference.Search(shape, shape.Ordered(8), 14)
	for _, notation := range []format.Notation{"blank", "tile", "numbers"} {
		var input, output []byte
		var want []Kind
		for range 300 {
			b := distances.Boards[9+r.IntN(len(distances.Boards)-9)]
			path, kind := distances.Path(b), Right
			if r.IntN(3) == 0 {
				path, kind = path[:len(path)-1], Unfinished
			}
			wording := format.Wording{Notation: notation}
			input = fmt.Appendln(input, b)
			output = append(wording.AppendPath(output, &format.Answer{Shape: shape, Board: b, Path: []byte(path)}), '\n')
			want = append(want, kind)
		}
		if got, _ := kinds("poj1077", string(input), string(output), notation, true); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", notation, got, want)
		}
	}
}

func FuzzReplies(f *testing.F) {
	for _, seed := range []string{"lurdd\nunsolvable\n\n", "[\"left\", \"up\"]\n3 2 5\r\n", "5\n-1\n0\n", "L, U -> R\n\xff"} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(3))
	}
	f.Fuzz(func(t *testing.T, output string, which uint8) {
		name, notation := []string{"poj1077", "acwing845"}[which%2], []format.Notation{"blank", "tile", "numbers"}[which%3]
		all, plain := kinds(name, near+stuck+solved, output, notation, true)
		_, fast := kinds(name, near+stuck+solved, output, notation, false)
		if len(all) != 3 || fast.Wrong != plain.Wrong {
			t.Errorf("%q: %v; %+v the fast way and %+v the plain", output, all, fast, plain)
		}
	})
}

func FuzzCheck(f *testing.F) {
	cases := [][2]string{{"acwing845", near + stuck + solved}, {"uva652", "4\n" + solved + near + stuck + solved}, {"hdu3567", pairs}, {"lightoj1139", near + stuck}}
	for i, c := range cases {
		_, right := run(c[0], c[1], strings.NewReader(""), lenient)
		for _, output := range []string{right, right + "lr\n", strings.ToUpper(right), strings.ReplaceAll(right, "\n", "\r\n"), right[1:], "\xff\x00"} {
			f.Add([]byte(output), uint8(i), true)
			f.Add([]byte(output), uint8(i), false)
		}
	}
	f.Fuzz(func(t *testing.T, output []byte, which uint8, strict bool) {
		c := cases[int(which)%len(cases)]
		fast, right := run(c[0], c[1], bytes.NewReader(output), func(r *Rules) { r.ExactCase, r.ExactSpacing = strict, strict })
		plain, _ := run(c[0], c[1], bytes.NewReader(output), func(r *Rules) { r.ExactCase, r.ExactSpacing, r.plain = strict, strict, true })
		if fast.Wrong != plain.Wrong || !reflect.DeepEqual(fast.Shown, plain.Shown) || string(output) == right && plain.Wrong > 0 {
			t.Errorf("%q: skipping equal bytes finds %+v, and the plain way %+v", output, fast.Shown, plain.Shown)
		}
		if strict && c[0] != "uva652" && plain.Wrong == 0 && strings.TrimPrefix(string(output), "\ufeff") != right {
			t.Errorf("%q passes for exactly %q", output, right)
		}
	})
}

func TestReportsKeepTextAsText(t *testing.T) {
	const nasty = "::a,b%\r\n::error::<![CDATA[&\"\x1b[2J\x00\xff##[group]"
	c, _ := run("acwing845", strings.Repeat(near, 12), strings.NewReader(strings.Repeat(strings.Join(strings.Fields(nasty), "")+"\n", 12)), lenient)
	results := []Result{
		{Input: nasty, Output: nasty, Score: c},
		{Input: nasty, Output: nasty, Failure: "no output"},
		{Input: nasty, Output: nasty, Err: errors.New(nasty)},
	}
	inert := func(what, text string) {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "::") || strings.Contains(line, "##[") || strings.ContainsFunc(line, unicode.IsControl) {
				t.Errorf("%s has the line %q", what, line)
			}
		}
	}
	all := report.Report{Command: "check", Explain: error.Error}
	for _, r := range results {
		inert("the report", r.Mismatches()+r.Verdict(PassOrFail))
		entry := report.File{Name: r.Input, Err: r.Err}
		r.enter(&entry)
		all.Files = append(all.Files, entry)
	}

	annotations := all.Annotations()
	inert("an annotation", strings.ReplaceAll("\n"+annotations, "\n::error file=%3A%3Aa%2Cb%25%0D%0A%3A%3Aerror", "\n"))
	if lines := strings.Count(annotations, "\n"); lines != 10 {
		t.Errorf("%d annotations", lines)
	}

	var junit struct {
		Suite struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Errors   int `xml:"errors,attr"`
			Cases    []struct {
				Name    string `xml:"name,attr"`
				Failure string `xml:"failure"`
				Error   string `xml:"error"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	reference.Check(xml.Unmarshal(reference.Must(all.JUnit()), &junit))
	suite := junit.Suite
	if got := fmt.Sprint(suite.Tests, suite.Failures, suite.Errors, strings.Count(suite.Cases[0].Failure, "expected 5")); got != "3 2 1 10" {
		t.Errorf("tests, failures, errors and mismatches: %s", got)
	}
	inert("JUnit", suite.Cases[0].Name+"\n"+suite.Cases[0].Failure+"\n"+suite.Cases[2].Error)

	var text strings.Builder
	reference.Check(all.WriteJSON(&text))
	inert("JSON", text.String())
	var decoded struct {
		Files []struct{ File, Result string }
	}
	reference.Check(json.Unmarshal([]byte(text.String()), &decoded))
	if got := decoded.Files[2]; reference.Must(strconv.Unquote(got.File)) != nasty || got.Result != "unfinished" {
		t.Errorf("the last entry is %+v", got)
	}
}
