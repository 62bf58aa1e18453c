package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/answer/resume"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/puzzle"
	"batch/internal/solve/beam"
	"batch/internal/sys/outfile"
	"batch/internal/sys/quote"
)

func solveCommand(out *console.Console) *cli.Command {
	return &cli.Command{
		Name: "solve", Usage: "print the fewest moves for each board, in input order", ArgsUsage: "[FILE...]",
		Description: "Reads standard input if there is no FILE, or for -.\n\n" + examples(
			"batch solve boards.txt",
			"batch solve -j 4 -f boj11112 huge.in.zst -o huge.ans",
			"batch solve -b 867254301 --print steps",
			"batch solve puzzles.csv --add moves,path -o labelled.csv"),
		Flags: slices.Concat([]cli.Flag{
			outputFlag(), workersFlag(), inputFormatFlag(),
			repeatable("board", "b", "solve `BOARD` in place of files; repeatable"),
			printFlag(),
			offer(repeatable("add", "", "write each row back with `FIELDS`: "+strings.Join(words(answer.AllFields()), ", ")+"; NAME=FIELD renames one"), answer.AllFields()...),
		}, boardFlags(true), []cli.Flag{
			toggle("keep-going", "", "print \"invalid\" for a bad board and go on"),
			toggle("approximate", "", "above 16 cells, find a short path quickly in place of the shortest"),
			option("effort", "", "with --approximate, trade time for length: `N` from 1 to 9 (default: 5)"),
			timeLimitFlag(),
			toggle("resume", "", "keep searched answers in FILE.resume, and go on from there after an interruption"),
			notationFlag(),
		}, readingFlags(), []cli.Flag{
			option("output-dir", "", "write `DIR`/NAME.ans for each NAME.in"),
			option("ext", "", "with --output-dir, use `EXT` in place of ans"),
			maxErrorsFlag(),
		}, resourceFlags()),
		Action: action(out, readSolve, func(s *session, o *solveOptions) error { return (&solving{session: s, solveOptions: o}).run() }),
	}
}

func printFlag() cli.Flag {
	usage := "print `WHAT` for each board: " + strings.Join(words(format.Prints()), ", ") + " (default: the format's answer)"
	return offer(option("print", "", usage), format.Prints()...)
}

type solveOptions struct {
	options      common
	destinations []destination
	outputDir    string
	areBoards    bool // the inputs are boards, not files
	resume       bool
	names        []string // of the fields to add
	fields       []answer.Field
}

func (o *solveOptions) shared() *common { return &o.options }

// destination is an output and the inputs that it answers.
type destination struct {
	path   string
	inputs []string
}

func readSolve(f *flagReader) *solveOptions {
	o := &solveOptions{options: readCommonAndWorkers(f), outputDir: f.text("output-dir"), areBoards: f.IsSet("board"), resume: f.Bool("resume")}
	c := &o.options
	c.print = parsed(f, "print", "", oneOf(format.Prints()...))
	o.names, o.fields = addedFields(f, answer.AllFields())
	c.reading.KeepGoing, c.reading.PreferRows = f.Bool("keep-going"), len(o.fields) > 0
	if effort := parsed(f, "effort", beam.DefaultEffort, between(1, beam.MaxEffort)); f.Bool("approximate") {
		c.effort = int(effort)
	}
	f.atMostOne("add", "print")
	f.excludes("output-dir", "output", "board")
	f.needs("ext", "output-dir")
	f.needs("effort", "approximate")
	o.destinations = o.readDestinations(f)
	if o.resume && isStdout(o.destinations[0].path) {
		f.failf("--resume needs --output or --output-dir")
	}
	return o
}

// readDestinations plans the outputs, and refuses any that would harm an input or each other.
func (o *solveOptions) readDestinations(f *flagReader) []destination {
	inputs, extension := f.filesOrStdin(), parsed(f, "ext", "ans", parseExtension)
	planned := []destination{{f.outputPath(), inputs}}
	switch {
	case o.areBoards && f.NArg() > 0:
		f.failf("--board stands in place of files, but got %s too", quote.Text(inputs[0]))
	case o.areBoards:
		planned[0].inputs = f.StringSlice("board")
		return planned
	case o.outputDir != "":
		f.fail(outfile.CheckName("NAME." + extension))
		planned = nil
		claimed := map[string]string{}
		for _, input := range inputs {
			path := filepath.Join(o.outputDir, stem(input)+"."+extension)
			if input == stdinPath {
				f.failf("--output-dir needs named files, not standard input")
			} else if other, taken := claimed[path]; taken {
				f.failf("%s and %s would both be answered in %s", quote.Name(other), quote.Name(input), quote.Name(path))
			}
			claimed[path] = input
			planned = append(planned, destination{path, []string{input}})
		}
	}
	outputs := make([]string, len(planned))
	for i, d := range planned {
		outputs[i] = d.path
	}
	f.fail(protectInputs(inputs, "output", outputs...))
	return planned
}

// stem returns NAME for dir/NAME.in and for dir/NAME.in.gz.
func stem(path string) string {
	name := filepath.Base(path)
	for more := true; more; {
		extension := filepath.Ext(name)
		if extension == name {
			break
		}
		name, more = strings.TrimSuffix(name, extension), extension == ".gz" || extension == ".zst"
	}
	return name
}

// solving is one run of solve.
type solving struct {
	*session
	*solveOptions
	journal    *resume.Journal // or nil
	inputsSeen int
	errors     int64
	worst      exit
	incomplete bool // some output was not replaced
	toldGoal   bool
}

func (s *solving) run() (err error) {
	s.solves = true
	if s.outputDir != "" {
		if err := os.MkdirAll(s.outputDir, 0o777); err != nil {
			return fault.Write.Failed(s.outputDir, err)
		}
	}
	if s.resume {
		if s.journal, err = s.openJournal(); err != nil {
			return err
		}
		defer s.journal.Close()
	}
	for i := 0; i < len(s.destinations) && err == nil; i++ {
		err = s.fill(s.destinations[i])
	}
	if s.journal != nil && err == nil && !s.incomplete {
		err = s.journal.Remove()
	}
	if s.totals.Unproved > 0 {
		s.out.Note(fmt.Sprintf("%s may not be the fewest moves; --add optimal,lower tells which, and by how much at most", quote.Count(s.totals.Unproved, "answer")))
	}
	if s.errors == 0 || isClosedPipe(err) {
		return err
	}
	if err != nil {
		s.out.Error(err)
		s.worst = max(s.worst, statusOf(err))
	}
	s.out.Line(fmt.Sprintf("batch: %s in all, %d shown", quote.Count(s.errors, "error"), min(s.errors, s.maxErrors)))
	return s.worst
}

// fill answers a destination's inputs, and commits it if every one was read to its end.
func (s *solving) fill(d destination) error {
	if s.isComplete(d) {
		s.inputsSeen++
		return nil
	}
	output, err := s.createOutput(d.path)
	if err != nil {
		return err
	}
	defer output.Discard()
	sheet, whole, errorsBefore := s.newSheet(output, d.path), true, s.errors
	for _, input := range d.inputs {
		err := s.answerInput(sheet, input)
		s.inputsSeen++
		if err == nil {
			continue
		}
		if !s.mayGoPast(err) {
			return err
		}
		s.tally(err)
		whole = false
	}
	if err := sheet.finish(); err != nil {
		return err
	}
	if !whole && output.Replaces() {
		s.incomplete = true
		s.out.Note(quote.Name(d.path) + " is left as it was, since an input could not be read to its end")
		return nil
	}
	if err := output.Commit(); err != nil || s.journal == nil || s.outputDir == "" || s.errors > errorsBefore {
		return err
	}
	return s.journal.Input(s.inputsSeen - 1).MarkComplete()
}

// mayGoPast reports whether an error that has ended an input lets the run go on to the next.
func (s *solving) mayGoPast(err error) bool {
	bad, isBadInput := errors.AsType[*fault.Input](err)
	// Once the reader has lost sync, later answers in the same output would be misaligned.
	misaligns := isBadInput && bad.LostSync && s.outputDir == ""
	return s.reading.KeepGoing && !misaligns && (isBadInput || fault.Unreadable(err) != nil)
}

// tally reports an error that --keep-going passes over.
func (s *solving) tally(err error) {
	s.errors++
	if s.errors <= s.maxErrors {
		s.out.Error(err)
	}
	s.worst = max(s.worst, statusOf(err))
}

func (s *solving) answerInput(sheet *sheet, input string) error {
	o := s.readOptions()
	o.KeepRows = len(s.fields) > 0
	if !s.areBoards {
		return suggestBoard(input, s.withSource(input, o, func(source *io.Source) error { return s.answerSource(sheet, source, input) }))
	}
	// Boards on the command line are numbered as one file.
	o.Name, o.Before = "--board", sheet.answers
	return s.answerSource(sheet, io.OpenArgument(input, o), o.Name)
}

// suggestBoard adds a hint to the error for a missing file whose name is a board.
func suggestBoard(path string, err error) error {
	if fault.Unreadable(err) != nil && errors.Is(err, fs.ErrNotExist) {
		if board, _, _ := io.ParseBoard(path, puzzle.Shape{}, ""); board != nil {
			return fmt.Errorf("%w; to solve it as a board, use --board %s", err, quote.Text(path))
		}
	}
	return err
}

func (s *solving) answerSource(sheet *sheet, source *io.Source, file string) error {
	request, err := sheet.start(source, file)
	if err != nil {
		return err
	}
	request.KeepGoing = s.reading.KeepGoing
	if s.journal != nil {
		request.Journal = s.journal.Input(s.inputNumber())
	}
	s.tellGoal(source)
	totals, err := s.answer(source, request, func(c *answer.Chunk) error {
		for _, err := range c.Errors {
			s.tally(err)
		}
		return sheet.add(c)
	})
	s.doubtGoal(source, totals, err == nil)
	return err
}

func (s *solving) mayMeanAnotherGoal(source *io.Source) bool {
	return s.reading.Format.Name == format.Auto && !s.goalGiven && !source.HasGoals()
}

// tellGoal tells a person, once, what a file cannot say.
func (s *solving) tellGoal(source *io.Source) {
	if s.toldGoal || !s.mayMeanAnotherGoal(source) || !source.Shape.Known() || !console.IsTerminal(os.Stderr) || source.Judge() != "" {
		return
	}
	s.toldGoal = true
	goal := format.Layout{CellGap: " ", RowGap: "/", Blank: '0'}
	spelled := string(goal.Append(nil, source.Shape, s.goal.At(source.Shape)))
	if source.Shape.Cells() > 16 {
		spelled = fmt.Sprintf("1 to %d and then the blank", source.Shape.Cells()-1)
	}
	s.out.Note(fmt.Sprintf("solving %v boards for the goal %s; --goal gives another", source.Shape, spelled))
}

// doubtGoal gives a note where a whole file suggests that its goal is not the one in use.
func (s *solving) doubtGoal(source *io.Source, totals answer.Totals, whole bool) {
	const suspicious = 5 // boards, none of them solvable
	name := quote.Name(source.Name)
	switch {
	case s.ownGoals(source):
	case totals.Unsolvable >= suspicious && totals.Unsolvable == totals.Boards:
		s.out.Note(fmt.Sprintf("none of the %d boards in %s can reach the goal (%s); if the file means another, give --goal", totals.Boards, name, s.goalName(source)))
	case whole && totals.Boards == 2 && source.MayBePair && s.mayMeanAnotherGoal(source):
		s.out.Note(name + " has two boards, and each has been answered; if the second is the goal of the first, give --goal paired")
	}
}
