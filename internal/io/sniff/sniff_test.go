package sniff

import (
	"fmt"
	"strings"
	"testing"

	"batch/internal/format"
	"batch/internal/io/rows"
	"batch/internal/io/scan"
	"batch/internal/puzzle"
)

// Two boards and a goal, which the tables write as $A, $B and $G. $a and $b have commas.
var boards = strings.NewReplacer(
	"$A", "413726058", "$B", "867254301", "$G", "123456780",
	"$a", "4,1,3,7,2,6,0,5,8", "$b", "8,6,7,2,5,4,3,0,1",
)

func named(name string) Options {
	f, _ := format.Named(name)
	return Options{Name: "f", Format: f, Shape: f.Shape}
}

// summary lists what a plan has decided, in a few words.
type summary []string

func (s *summary) addIf(holds bool, words ...any) {
	if holds {
		*s = append(*s, fmt.Sprint(words...))
	}
}

func (s *summary) addStream(p *scan.Plan) {
	s.addIf(true, p.Shape)
	s.addIf(p.Header != format.NoHeader, "counted")
	s.addIf(p.SizeLinesEnd > 0, "size-line")
	s.addIf(p.Paired, "paired")
	s.addIf(p.GoalsAbove, "goal-above")
	s.addIf(p.Syntax.EveryLine, "opening")
	s.addIf(p.Syntax.EmptyBlank != 0, "blank=empty")
	s.addIf(p.Closers > 0, "closed")
}

func (s *summary) addRows(p *rows.Plan) {
	s.addIf(p.Document != nil, "document")
	s.addIf(p.Document == nil, p.Format)
	s.addIf(p.Delimiter != 0 && p.Delimiter != ',', fmt.Sprintf("%q", p.Delimiter))
	s.addIf(p.HeaderEnd > 0, "header")
	s.addIf(p.Board.Name != "" && !p.IsBare(), "board=", strings.Trim(p.Board.Name, `"`))
	s.addIf(p.Goal.Count > 0, "goal=", strings.Trim(p.Goal.Name, `"`))
}

func summarize(v Verdict) string {
	if v.Err != nil {
		return v.Err.Error()
	}
	var s summary
	if v.Plan.Stream != nil {
		s.addStream(v.Plan.Stream)
	} else {
		s.addRows(v.Plan.Rows)
	}
	s.addIf(v.Plan.Blank() != "", "blank=", v.Plan.Blank())
	s.addIf(v.Plan.Titles.Lines > 0, "titles=", v.Plan.Titles.Lines)
	return strings.Join(s, " ")
}

type guessCase struct{ text, want string }

func checkPlans(t *testing.T, o Options, table []guessCase) {
	t.Helper()
	for _, c := range table {
		v := Guess([]byte(boards.Replace(c.text)), true, o)
		if got := summarize(v); got != c.want || v.Certainty != Final {
			t.Errorf("%.80q: got %q with certainty %d, want %q", c.text, got, v.Certainty, c.want)
		}
	}
}

var streamCases = []guessCase{
	{"$A\n$B\n", "3x3"},
	{"2\n\n413\n726\n#58\n\n867\n254\n3#1\n", "3x3 counted"},
	{"2 $A $B", "3x3 counted"},
	{"1230", "2x2"},
	{"1 2\n3 0\n", "2x2"},
	{"1 2\n3 0\n5 4\n", "3x2"},
	{"1 2\n3 0\n5 4\n1 2\n3 0\n4 5\n", "3x2"},
	{"1 2\n3 0\n\n0 1\n2 3\n", "2x2"},
	{"4 1 2/5 0 3\n", "2x3"},
	{"3 2\n4 1 2 5 0 3\n", "3x2 size-line"},
	{"1\n2\n3\n0\n4\n5\n6\n7\n8\n", "3x3"},
	{"14\n13\n11\n10\n3\n7\n9\n5\n0\n4\n8\n15\n2\n1\n6\n12\n", "4x4"},
	{"Week three\n1 2 3 0", "2x2 titles=1"},
	{"(2x2)\n1 2 3 0\n(2x2)\n1 2 0 3\n", "2x2 opening"},
	{"array([[4., 1., 3.],\n       [7., 2., 6.],\n       [0., 5., 8.]])\n", "3x3"},
	{"[[4. 1. 3.]\n [7. 2. 6.]\n [0. 5. 8.]]\n", "3x3"},
	{"[($a), ($b)]\n", "3x3 closed"},
	{"[[$a], [$b]];\n", "3x3 closed"},

	{"4 1 3 7 2 6 - 5 8\n", "3x3 blank=-"},
	{"4 1 3 7 2 6 9 5 8\n", "3x3 blank=9"},
	{"1 2 3 4\n1 2 4 3\n", "2x2 blank=4"},
	{"4,1,3\n7,2,6\n,5,8\n", "3x3 blank=empty"},
	{",2\n1,3\n", "2x2 blank=empty"},

	{"Practice boards\nDate: 2025-10-14\n$A\n", "3x3 titles=2"},
	{"Seed: 4711\n4 1 2/5 0 3\n", "2x3 titles=1"},
	{"1. 413\n726\n058\n2. 867\n254\n301\n", "3x3 opening"},
	{"- [$a]\n", "3x3 opening"},
	{",0,1,2\n0,1,2,3\n1,4,5,6\n2,7,0,8\n", "3x3 opening titles=1"},
	// A line that could be a damaged board is left for the reader to report.
	{"First puzzle: 1 2 3 4 0 5 7 8\nSecond puzzle: $A\n", "3x3"},
	{"#N/A\n$A\n$B\n", "3x3"},

	{"Start: $A\nGoal: $G\n", "3x3 paired"},
	{"Start: $A\nEnd: $G\n", "3x3 paired"},
	{"Goal state:\n$G\n$A\n$B\n", "3x3 goal-above"},
	{"Enter the start state:\n$A\nEnter the goal state:\n$G\n", "3x3 paired"},
	{"start goal\n$A $G\n", "3x3 paired titles=1"},
	{"# start,goal\n$A,$G\n", "3x3 paired"},
	{"## Start\n$A\n## Goal\n$G\n", "3x3 paired"},
	{"$A\n# final\n$B\n", "3x3"},
	{"$A\n# target: 31\n$B\n", "3x3"},
	{"$A\n// goal\n$B\n", "3x3"},
	{"Case 1: $A\nCase 2 (target 31): $B\n", "3x3"},
}

func TestStreams(t *testing.T) { checkPlans(t, named(format.Auto), streamCases) }

var tableCases = []guessCase{
	{"id,board\n1,$A\n", "csv header board=board"},
	{"Week three\n\nid;board\n1;$A\n", "csv ';' header board=board titles=1"},
	{"1,$A\n2,$B\n", "csv board=2"},
	{"1688007385,4 1 2/5 0 3\n", "csv board=2"},
	{"1,nan\n2,$A\n3,$B\n", "csv board=2"},
	// A damaged first row is no header, however many words it has.
	{"ada,413726055 (copied by hand)\nbob,$A\neve,$B\n", "csv board=2"},
	{"| id | board |\n|:--|---|\n| 1 | $A |\n", "csv '|' header board=board"},
	{"id,t0,t1,t2,t3,t4,t5,t6,t7,t8\n8,$a\n", "csv header board=t0..t8"},
	{",0,1,2,3,4,5,6,7,8\n0,$a\n1,$b\n", "csv header board=0..8"},
	{",0,1,2,3,4,5,6,7,8\na,$a\n", "csv header board=0..8"},
	{"| 0 | 1 | 2 | 3 |\n|---|---|---|---|\n| 1 | 2 | 0 | 3 |\n", "csv '|' header board=0..3"},
	{"id,board\n0,\"4 1 3 7 2 6 5 8\"\n", "csv header board=board"},
	{"start,goalState\n$A,$G\n", "csv header board=start goal=goalState"},
	{"board,target\n$A,6\n", "csv header board=board"},
	{"id,board\n1,4 1 3 7 2 6 9 5 8\n", "csv header board=board blank=9"},

	{`{"id": 1, "p": {"grid": "$A"}}` + "\n", "jsonl board=p.grid"},
	{`{"board": "$A"}` + "\n" + `{"board": "$B", "goal": "$G"}`, "jsonl board=board goal=goal"},
	{"Week three\n" + `{"id": 1, "board": "$A"}` + "\n", "jsonl board=board titles=1"},
	{`{"x": {"board": "$A"}, "path": ["$B", "$G"]}`, "jsonl board=x.board"},
	{`{"board": "41372605", "path": ["$B", "$G"]}`, "jsonl board=board"},
	{`{"data": {"start": "$A", "goal": "$G"}}`, "jsonl board=data.start goal=data.goal"},
	{`{"meta": {"goal": "$G"}, "boards": ["$A", "$B"]}`, "document goal=meta.goal"},
	{`{"goal": [[1, 2], [3, 3]], "boards": ["1203", "0132"]}`, "document goal=goal"},
	{`{"target": 6, "end": "2025/10/14", "boards": ["$A", "$B"]}`, "document"},
	{"[[$a], [$b]]", "document"},
	{`[{"id": 1, "tiles": [$a]}]`, "document board=tiles"},
	{"{\n \"board\": [$a]\n}\n", "document board=board"},
	{`{"sizes": [3, 3], "list": ["$A", "$B"], "goal": "$G"}`, "document goal=goal"},
	{"```json\n[{\"board\": \"$A\"}]\n```\n", "document board=board"},
}

func TestTables(t *testing.T) { checkPlans(t, named(format.Auto), tableCases) }

func TestRowsThatAreWrittenBackMayHaveOneField(t *testing.T) {
	o := named(format.Auto)
	o.PreferRows = true
	checkPlans(t, o, []guessCase{
		{"board\n[[4,1],[2,5],[0,3]]\n", "csv ';' header board=board"},
		{"board\n4 | 1 | 3 | 7 | 2 | 6 | 0 | 5 | 8\n", "csv header board=board"},
	})
}

func TestFlagsSettleTheLayout(t *testing.T) {
	sized, paired, column := named(format.Auto), named(format.Auto), named(format.Auto)
	sized.Shape, paired.Paired, column.Column = puzzle.Shape{Rows: 2, Cols: 3}, true, "b"
	checkPlans(t, named("csv"), []guessCase{{"t0,t1,t2,t3\n", "csv header board=t0..t3"}, {"the hardest one: 413726055\n", "csv board=1"}})
	checkPlans(t, sized, []guessCase{{"4 1 2 5 0 3\n", "2x3"}, {"1\n412503\n", "2x3 counted"}})
	checkPlans(t, paired, []guessCase{{"$A\n$G\n", "3x3 paired"}, {"id,a,b\n1,$A,$G\n", "csv header board=a goal=b"}})
	checkPlans(t, column, []guessCase{{"a,b\n$A,$B\n", "csv header board=b"}, {`{"a": ["$A", "$B"], "b": ["$B", "$A"]}`, "document"}})
}

func TestANamedFormatGuessesNothing(t *testing.T) {
	checkPlans(t, named("boj1525"), []guessCase{
		{"4 1 3 7 2 6 . 5 8\n", "3x3"},
		{"- $A\n- $B\n", "3x3"},
		{"1,$A\n2,$B\n", "3x3 counted"},
		{"Week three\n$A\n", "3x3 titles=1"},
	})
}

func TestRefusalsBlameTheRightThing(t *testing.T) {
	for _, c := range []guessCase{
		{"", "f:1:1: no boards"},
		{"Week three\n", "no boards, only titles"},
		{"1\x002\x00 \x00\x00\x00", "UTF-16 without a byte order mark"},
		{"4 1 2 5 0 3\n", "2x3 or 3x2"},
		{"a,b\n$A,$B\n", `the fields "a" and "b" each hold boards`},
		{`{"easy": ["$A", "$B"], "hard": ["$B", "$A"]}`, "and another each hold boards"},
		{"31 41 59 26 53\n58 97 93\n", `f:1:1: the layout is not understood, from the line "31 41 59 26 53" on`},
		{"name,0,1,2,3,4,5,6,7,8\na,$a\n", "may be a header or a board"},
		{"$A, 86725430\n", "each hold boards"},
		{"$A,6$B,31\n$G,0\n", "each hold boards"},
		{"array([[nan, 8, 7],\n [3, 0, 2],\n [1, 5, 4]])\n", "f:1:1: the layout is not understood"},
		{"please solve $B before the others\n$A\n", "f:1:1: the layout is not understood"},
		{"{'id': 1, 'board': [$a]}\n{'id': 2, 'board': [$b]}\n", "the layout is not understood"},
	} {
		if v := Guess([]byte(boards.Replace(c.text)), true, named(format.Auto)); v.Err == nil || !strings.Contains(v.Err.Error(), c.want) {
			t.Errorf("%q: got %q, want an error with %q", c.text, summarize(v), c.want)
		}
	}
}

func TestWhatHasLostItsEndIsNotRead(t *testing.T) {
	for _, text := range []string{
		"1 2 3 4", "123\n456\n", "Case 1: 1 2 3 0", "1 2 3\n0 4 5\n6 7\n", "id,board\n1,1230", "board,note\n1234",
		"[[1,2,3],[4,5,6],[7,8,", "[[1, 2, 3],\n [0, 4, 5],\n", "boards = [[$a],[$b],", "id,board\n0,\n",
		"Start: $A\nGoal: 1238", "board,goal\n$A,1238", "board,goal\n$A,1.23805E+08\n", "a: $A\nb: $B\nc: 12340",
	} {
		f := &file{Options: named(format.Auto), text: []byte(boards.Replace(text)), ended: true}
		if a := f.choose(); a.refusal == nil && a.fault == nil {
			t.Errorf("%q is read without an error, as %v", text, a.plan.Shape)
		}
	}
}

func TestCertaintyOfATextThatMayGoOn(t *testing.T) {
	for text, want := range map[string]Certainty{
		"":                           Early,
		"Week three\n":               Early,
		"$A\n":                       Early, // it may be a count
		"4 1 2\n5 0 3\n":             Early,
		"Start: $A\n":                Early,
		`{"list": ["$A", "$B"],`:     Early,
		"4 1 2\n5 0 3\n\n":           Provisional,
		"4 1 3\n7 2 6\n0 5 8\n":      Provisional,
		"id,board\n1,$A\n":           Provisional,
		"id,board\n1,1230\n":         Early, // a small board may be there by chance
		strings.Repeat("$A\n", 1000): Final,
	} {
		if got := Guess([]byte(boards.Replace(text)), false, named(format.Auto)).Certainty; got != want {
			t.Errorf("%.40q: got %d, want %d", text, got, want)
		}
	}
}

func TestASampleMayEndBetweenTwoElements(t *testing.T) {
	text := `[{"board": "$A"},` + strings.Repeat(" ", sampleBytes) + `{"board": "$B"}]`
	checkPlans(t, named(format.Auto), []guessCase{{text, "document board=board"}})
}

func TestJudgeNeedsTheExactLayout(t *testing.T) {
	for text, want := range map[string]string{"1\n\n413\n726\n#58\n": "boj11112", "4 1 3\n7 2 6\n0 5 8\n": "boj1525", "$a\n": ""} {
		if got := Guess([]byte(boards.Replace(text)), true, named(format.Auto)).Plan.Judge(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// FuzzGuess holds that a verdict which is final on the start of a text is the verdict on all of it.
func FuzzGuess(f *testing.F) {
	for _, c := range append(streamCases, tableCases...) {
		f.Add([]byte(strings.Repeat(boards.Replace(c.text), 60)), uint(50*len(c.text)))
	}
	f.Fuzz(func(t *testing.T, text []byte, cut uint) {
		whole := Guess(text, true, named(format.Auto))
		start := Guess(text[:cut%uint(len(text)+1)], false, named(format.Auto))
		if start.Certainty != Final {
			return
		}
		if summarize(start) != summarize(whole) || start.Err == nil && !start.Plan.ReadsLike(whole.Plan) {
			t.Errorf("the start is %q, and the whole %q", summarize(start), summarize(whole))
		}
	})
}
