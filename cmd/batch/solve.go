package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/puzzle"
	"batch/internal/solve/beam"
	"batch/internal/sys/infile"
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
		Action: action(out, readSolve, solveAll),
	}
}

func printFlag() cli.Flag {
	usage := "print `WHAT` for each board: " + strings.Join(words(format.Prints()), ", ") + " (default: the format's answer)"
	return offer(option("print", "", usage), format.Prints()...)
}

type solveOptions struct {
	common
	job answer.Job
}

func readSolve(f *flagReader) *solveOptions {
	o := &solveOptions{common: readCommonAndWorkers(f), job: answer.Job{Dir: f.text("output-dir"), Resume: f.Bool("resume")}}
	job := &o.job
	o.Print = parsed(f, "print", "", oneOf(format.Prints()...))
	job.Names, job.Fields = addedFields(f, answer.AllFields())
	o.Reading.KeepGoing, o.Reading.PreferRows = f.Bool("keep-going"), len(job.Fields) > 0
	if effort := parsed(f, "effort", beam.DefaultEffort, between(1, beam.MaxEffort)); f.Bool("approximate") {
		o.engine.Effort = int(effort)
	}
	f.atMostOne("add", "print")
	f.excludes("output-dir", "output", "board")
	f.needs("ext", "output-dir")
	f.needs("effort", "approximate")
	if f.IsSet("board") {
		job.BoardsName = "--board"
	}
	job.Destinations = readDestinations(f, job.Dir)
	if job.Resume {
		checkResumable(f, job)
	}
	f.fail(job.CheckOutputs())
	return o
}

// readDestinations plans the outputs.
func readDestinations(f *flagReader, dir string) []answer.Destination {
	inputs, extension := f.filesOrStdin(), parsed(f, "ext", "ans", parseExtension)
	planned := []answer.Destination{{Path: f.outputPath(), Inputs: inputs}}
	switch {
	case f.IsSet("board") && f.NArg() > 0:
		f.failf("--board stands in place of files, but got %s too", quote.Text(inputs[0]))
	case f.IsSet("board"):
		planned[0].Inputs = f.StringSlice("board")
	case dir != "":
		f.fail(outfile.CheckName("NAME." + extension))
		planned = nil
		claimed := map[string]string{}
		for _, input := range inputs {
			path := filepath.Join(dir, stem(input)+"."+extension)
			if input == infile.Stdin {
				f.failf("--output-dir needs named files, not standard input")
			} else if other, taken := claimed[path]; taken {
				f.failf("%s and %s would both be answered in %s", quote.Name(other), quote.Name(input), quote.Name(path))
			}
			claimed[path] = input
			planned = append(planned, answer.Destination{Path: path, Inputs: []string{input}})
		}
	}
	return planned
}

// checkResumable refuses what cannot be read or written twice, such as a pipe.
func checkResumable(f *flagReader, job *answer.Job) {
	isIrregular := func(path string) bool {
		info, err := infile.Stat(path)
		return err == nil && !info.Mode().IsRegular()
	}
	if output := job.Destinations[0].Path; outfile.IsStdout(output) {
		f.failf("--resume needs --output or --output-dir")
	} else if job.Dir == "" && isIrregular(output) {
		f.failf("--resume needs an output that is a regular file")
	}
	inputs := f.filesOrStdin()
	if i := slices.IndexFunc(inputs, isIrregular); i >= 0 && !f.IsSet("board") {
		f.failf("--resume needs inputs that are regular files, and %s is not", quote.Name(infile.Name(inputs[i])))
	}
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

// solving is one run of solve, and what it has told the user.
type solving struct {
	*answer.Session
	errors   int64
	worst    exit
	toldGoal bool
}

func solveAll(ctx context.Context, session *answer.Session, o *solveOptions) error {
	s, job := &solving{Session: session}, &o.job
	job.OnError, job.OnOpened, job.OnAnswered = s.tally, s.tellGoal, s.doubtGoal
	s.Out.Explain = func(err error) string { return explain(err) + suggestBoard(err) }
	err := s.Solve(ctx, job)
	if s.Totals.Unproved > 0 {
		s.Out.Note(fmt.Sprintf("%s may not be the fewest moves; --add optimal,lower tells which, and by how much at most", quote.Count(s.Totals.Unproved, "answer")))
	}
	if s.errors == 0 || isClosedPipe(err) {
		return err
	}
	if err != nil {
		s.Out.Error(err)
		s.worst = max(s.worst, statusOf(err))
	}
	s.Out.Line(fmt.Sprintf("batch: %s in all, %d shown", quote.Count(s.errors, "error"), min(s.errors, s.MaxErrors)))
	return s.worst
}

// tally reports an error that --keep-going passes over.
func (s *solving) tally(err error) {
	s.errors++
	if s.errors <= s.MaxErrors {
		s.Out.Error(err)
	}
	s.worst = max(s.worst, statusOf(err))
}

// suggestBoard returns advice for a missing file whose name is a board, or "".
func suggestBoard(err error) string {
	if missing := fault.Unreadable(err); missing != nil && errors.Is(err, fs.ErrNotExist) {
		if board, _, _ := io.ParseBoard(missing.Name, puzzle.Shape{}, ""); board != nil {
			return "; to solve it as a board, use --board " + quote.Text(missing.Name)
		}
	}
	return ""
}

func (s *solving) mayMeanAnotherGoal(source *io.Source) bool {
	return s.Reading.Format.Name == format.Auto && !s.GoalGiven && !source.HasGoals()
}

// tellGoal tells a person, once, what a file cannot say.
func (s *solving) tellGoal(source *io.Source) {
	if s.toldGoal || !s.mayMeanAnotherGoal(source) || !source.Shape.Known() || !console.IsTerminal(os.Stderr) || source.Judge() != "" {
		return
	}
	s.toldGoal = true
	spelled := string(format.Slashed.Append(nil, source.Shape, s.Goal.At(source.Shape)))
	if source.Shape.Cells() > 16 {
		spelled = fmt.Sprintf("1 to %d and then the blank", source.Shape.Cells()-1)
	}
	s.Out.Note(fmt.Sprintf("solving %v boards for the goal %s; --goal gives another", source.Shape, spelled))
}

// doubtGoal gives a note where a whole file suggests that its goal is not the one in use.
func (s *solving) doubtGoal(source *io.Source, totals answer.Totals, whole bool) {
	const suspicious = 5 // boards, none of them solvable
	name := quote.Name(source.Name)
	switch {
	case s.OwnGoals(source):
	case totals.Unsolvable >= suspicious && totals.Unsolvable == totals.Boards:
		s.Out.Note(fmt.Sprintf("none of the %d boards in %s can reach the goal (%s); if the file means another, give --goal", totals.Boards, name, s.GoalName(source)))
	case whole && totals.Boards == 2 && source.MayBePair && s.mayMeanAnotherGoal(source):
		s.Out.Note(name + " has two boards, and each has been answered; if the second is the goal of the first, give --goal paired")
	}
}
