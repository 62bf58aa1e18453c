package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/outfile"
	"batch/internal/puzzle"
	"batch/internal/quote"
)

func solveCommand(out *console) *cli.Command {
	return &cli.Command{
		Name: "solve", Usage: "print the fewest moves for each board, in input order", ArgsUsage: "[FILE...]",
		Description: "Reads standard input if there is no FILE, or for -.\n\n" + examples(
			"batch solve boards.txt",
			"batch solve -j 4 -f boj11112 huge.in.zst -o huge.ans",
			"batch solve -b 867254301 --print steps"),
		Flags: withCommonFlags(
			workersFlag(), formatFlag(),
			&cli.StringSliceFlag{Name: "board", Aliases: []string{"b"}, Usage: "solve `BOARD` in place of files; repeatable"},
			option("print", "", "print `WHAT` for each board: "+joined(format.Prints(), ", ")+" (default: the format's answer)"),
			outputFlag(),
			option("output-dir", "", "write `DIR`/NAME.ans for each NAME.in"),
			option("ext", "", "with --output-dir, use `EXT` in place of ans"),
			toggle("keep-going", "", "print \"invalid\" for a bad board and go on"),
			maxErrorsFlag(), timeLimitFlag(),
		),
		Action: func(c *cli.Context) error { return (&solving{session: newSession(c, out)}).run() },
	}
}

// solving is one run of solve.
type solving struct {
	*session
	keepGoing bool
	errors    int64
	worst     exit
}

// destination is an output and the inputs that it answers.
type destination struct {
	path   string
	inputs []string

	output  *outfile.Output
	started bool  // any header is written
	answers int64 // so far
}

// minGoalHint is how many boards, none solvable, suggest that the goal is wrong.
const minGoalHint = 20

func (s *solving) run() error {
	s.print, s.keepGoing = parsed(&s.flagReader, "print", "", oneOf(format.Prints()...)), s.Bool("keep-going")
	destinations := s.destinations()
	if err := s.start(); err != nil {
		return err
	}
	s.stats.solves = true
	defer s.reportStats()
	if dir := s.String("output-dir"); dir != "" {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return io.Failed("write", dir, err)
		}
	}
	var err error
	for i := 0; i < len(destinations) && err == nil; i++ {
		err = s.fill(&destinations[i])
	}
	if s.errors == 0 || isClosedPipe(err) {
		return err
	}
	if err != nil {
		s.out.error(err)
		s.worst = max(s.worst, statusOf(err))
	}
	s.out.line(fmt.Sprintf("batch: %s in all, %d shown", quote.Count(s.errors, "error"), min(s.errors, s.maxErrors)))
	return s.worst
}

// destinations plans the outputs, and refuses any that would harm an input or each other.
func (s *solving) destinations() []destination {
	f, inputs := &s.flagReader, s.filesOrStdin()
	f.atMostOne("output", "output-dir")
	f.atMostOne("board", "output-dir")
	dir, extension := parsed(f, "output-dir", "", notEmpty), parsed(f, "ext", "ans", parseExtension)
	planned := []destination{{path: parsed(f, "output", "", notEmpty), inputs: inputs}}
	switch {
	case s.IsSet("board") && s.NArg() > 0:
		f.failf("--board stands in place of files, but got %s too", quote.Text(inputs[0]))
	case s.IsSet("ext") && dir == "":
		f.failf("--ext needs --output-dir")
	case s.IsSet("board"):
		planned[0].inputs = s.StringSlice("board")
		return planned
	case dir != "":
		planned = nil
		claimed := map[string]string{}
		for _, input := range inputs {
			path := filepath.Join(dir, stem(input)+"."+extension)
			if input == stdinPath {
				f.failf("--output-dir needs named files, not standard input")
			} else if other, taken := claimed[path]; taken {
				f.failf("%s and %s would both be answered in %s", quote.Name(other), quote.Name(input), quote.Name(path))
			}
			claimed[path] = input
			planned = append(planned, destination{path: path, inputs: []string{input}})
		}
	}
	outputs := make([]string, len(planned))
	for i, d := range planned {
		outputs[i] = d.path
	}
	f.protectInputs(inputs, "output", outputs...)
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

// fill answers a destination's inputs, and commits it if it is complete.
func (s *solving) fill(d *destination) (err error) {
	if d.output, err = s.createOutput(d.path); err != nil {
		return err
	}
	defer d.output.Discard()
	ownFile := s.IsSet("output-dir")
	for _, input := range d.inputs {
		err := s.answerInput(d, input)
		var fault *io.InputError
		var failure *io.FileError
		switch {
		case err == nil:
			continue
		case !s.keepGoing:
			return err
		case errors.As(err, &fault):
			// Past a loss of step, later answers in the same output would stand by the wrong boards.
			if fault.Lost && !ownFile {
				return err
			}
			if s.tally(err); fault.Lost || ownFile && !d.started {
				return nil
			}
		case errors.As(err, &failure) && failure.Verb == "read":
			if s.tally(err); ownFile {
				return nil
			}
		default:
			return err
		}
	}
	return d.output.Commit()
}

// tally reports an error that --keep-going passes over.
func (s *solving) tally(err error) {
	if s.errors++; s.errors <= s.maxErrors {
		s.out.error(err)
	}
	s.worst = max(s.worst, statusOf(err))
}

func (s *solving) answerInput(d *destination, input string) error {
	o := s.readOptions()
	o.KeepGoing = s.keepGoing
	if !s.IsSet("board") {
		return suggestBoard(input, s.withSource(input, o, func(source *io.Source) error { return s.answer(d, source, input) }))
	}
	// Boards on the command line are numbered as one file.
	const name = "--board"
	o.Before = d.answers
	source, err := io.OpenArgument(input, name, o)
	if err != nil {
		return err
	}
	return s.answer(d, source, name)
}

// suggestBoard adds a hint to the error for a missing file whose name is a board.
func suggestBoard(path string, err error) error {
	var failure *io.FileError
	if errors.As(err, &failure) && failure.Verb == "read" && errors.Is(err, fs.ErrNotExist) {
		if _, _, notBoard := io.ParseBoard(path, "", puzzle.Shape{}); notBoard == nil {
			return fmt.Errorf("%w; to solve it as a board, use --board %s", err, quote.Text(path))
		}
	}
	return err
}

func (s *solving) answer(d *destination, source *io.Source, file string) error {
	request := s.request(source)
	request.File, request.Follows, request.KeepGoing = file, d.answers > 0, s.keepGoing
	if request.Wording.Print == format.Steps && (d.path == "" || d.path == stdinPath) {
		request.Wording.Colour, request.Wording.Width = wantsColour(os.Stdout), terminalWidth(os.Stdout)
	}
	if !d.started && request.Wording.Print == format.CSV {
		if _, err := d.output.Write([]byte(format.CSVHeader)); err != nil {
			return err
		}
	}
	d.started = true

	task := s.engine.NewTask(s.Context.Context, source, request)
	err := s.runJob(source, task.Job(s.config.Workers, func(batches []io.Batch, text []byte) error {
		for i := range batches {
			if b := &batches[i]; b.Fault != nil {
				s.tally(b.Fault)
			} else if b.GaveUp != nil {
				s.tally(b.GaveUp)
			}
		}
		d.answers += io.CountBoards(batches)
		_, err := d.output.Write(text)
		return err
	}))
	s.stats.unsolvable += task.Unsolvable()
	if task.Unsolvable() >= minGoalHint && task.Solved() == 0 && !s.ownGoals {
		s.out.note(fmt.Sprintf("none of the %d boards in %s can reach the goal %v; if the file means another, give --goal",
			task.Unsolvable(), quote.Name(source.Name), request.Goal))
	}
	return err
}
