package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/io/folder"
	"batch/internal/puzzle"
	"batch/internal/solve/beam"
	"batch/internal/sys/infile"
	"batch/internal/sys/links"
	"batch/internal/sys/outfile"
	"batch/internal/sys/quote"
)

func solveCommand(out *console.Console) *cli.Command {
	return &cli.Command{
		Name: "solve", Usage: "print the fewest moves for each board, in input order", ArgsUsage: "[FILE|DIR...]",
		Description: "Reads standard input if there is no FILE, or for -. A folder stands for every .in below it.\n\n" + examples(
			"batch solve boards.txt",
			"batch solve -j 4 -f boj11112 huge.in.zst -o huge.ans",
			"batch solve tests --output-dir tests --update --json report.json",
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
			option("output-dir", "", "write `DIR`/NAME.ans for each NAME.in, in the same tree for a folder"),
			option("ext", "", "with --output-dir, use `EXT` in place of ans"),
			toggle("update", "", "with --output-dir, pass over each input whose output is newer"),
			jsonFlag(), maxErrorsFlag(),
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
	o := &solveOptions{common: readCommonAndWorkers(f), job: answer.Job{
		Output: f.outputPath(), Dir: links.Joinable(f.text("output-dir")), Extension: parsed(f, "ext", "ans", parseExtension),
		Update: f.Bool("update"), Resume: f.Bool("resume"), Boards: f.StringSlice("board"),
	}}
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
	f.needs("update", "output-dir")
	job.Inputs = readInputs(f, job)
	if job.Resume {
		checkResumable(f, job)
	}
	if o.report == outfile.StdoutPath && job.Dir == "" && outfile.LeadsToStdout(job.Output) {
		f.failf("--json - needs --output or --output-dir, since the answers go to standard output")
	}
	outputs, err := job.OutputFiles()
	f.fail(err)
	o.checkOutputs(f, job.InputFiles(), outputs...)
	return o
}

func readInputs(f *flagReader, job *answer.Job) []folder.Input {
	if len(job.Boards) > 0 {
		if f.NArg() > 0 {
			f.failf("--board stands in place of files, but got %s too", quote.Text(f.Args().First()))
		}
		return []folder.Input{{Path: "--board"}}
	}
	if job.Dir != "" {
		f.fail(outfile.CheckName("NAME." + job.Extension))
		if f.NArg() == 0 || slices.Contains(f.files(), infile.Stdin) {
			f.failf("--output-dir needs named files, not standard input")
		}
	}
	return f.inputs()
}

// checkResumable refuses what cannot be read or written twice, such as a pipe.
func checkResumable(f *flagReader, job *answer.Job) {
	isIrregular := func(path string) bool {
		info, err := infile.Stat(path)
		return err == nil && !info.Mode().IsRegular()
	}
	if job.Dir == "" && outfile.IsStdout(job.Output) {
		f.failf("--resume needs --output or --output-dir")
	} else if job.Dir == "" && isIrregular(job.Output) {
		f.failf("--resume needs an output that is a regular file")
	}
	for i, path := range job.InputFiles() {
		if input := &job.Inputs[i]; !input.IsRegular && input.Err == nil && isIrregular(path) {
			f.failf("--resume needs inputs that are regular files, and %s is not", quote.Name(infile.Name(path)))
		}
	}
}

// solving is one run of solve, and what it has told the user.
type solving struct {
	tally
	toldGoal bool
}

func solveAll(ctx context.Context, session *answer.Session, o *solveOptions) error {
	// The note on the goal is for a person.
	s, job := &solving{tally: tally{Session: session}, toldGoal: !console.IsTerminal(os.Stderr)}, &o.job
	job.OnError, job.OnFailure, job.OnOpened, job.OnAnswered = s.add, s.addShown, s.tellGoal, s.doubtGoal
	s.Out.Explain = func(err error) string { return explain(err) + suggestBoard(err) }
	err := s.Solve(ctx, job)
	if s.Totals.Unproved > 0 {
		s.Out.Note(fmt.Sprintf("%s may not be the fewest moves; --add optimal,lower tells which, and by how much at most", quote.Count(s.Totals.Unproved, "answer")))
	}
	return s.end(err, job.Dir != "")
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
	if s.toldGoal || !s.mayMeanAnotherGoal(source) || !source.Shape.Known() || source.Judge() != "" {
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
	switch {
	case s.OwnGoals(source):
	case totals.Unsolvable >= suspicious && totals.Unsolvable == totals.Boards:
		s.Out.Note(fmt.Sprintf("none of the %d boards in %s can reach the goal (%s); if the file means another, give --goal", totals.Boards, quote.Name(source.Name), s.GoalName(source)))
	case whole && totals.Boards == 2 && source.MayBePair && s.mayMeanAnotherGoal(source):
		s.Out.Note(quote.Name(source.Name) + " has two boards, and each has been answered; if the second is the goal of the first, give --goal paired")
	}
}
