package main

import (
	"context"
	"slices"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/answer/convert"
	"batch/internal/console"
	"batch/internal/format"
	"batch/internal/io/folder"
)

func convertCommand(out *console.Console) *cli.Command {
	return &cli.Command{
		Name: "convert", Usage: "write all boards as one file in a format's exact layout", ArgsUsage: "[FILE|DIR...]",
		Description: "Reads as solve does.\n\n" + examples(
			"batch convert puzzles.csv more.txt --to boj11112 -o all.in",
			"batch convert -f korf korf100.txt --to jsonl"),
		Flags: slices.Concat([]cli.Flag{
			offer(option("to", "", "write the format `NAME`; see batch formats"), format.Names()[1:]...),
			outputFlag(), inputFormatFlag(),
		}, boardFlags(true), readingFlags(), []cli.Flag{workersFlag()}, resourceFlags()),
		Action: action(out, readConvert, func(ctx context.Context, s *answer.Session, o *convertOptions) error {
			return convert.Run(ctx, s, o.inputs, o.path, o.to)
		}),
	}
}

type convertOptions struct {
	common
	inputs []folder.Input
	path   string
	to     format.Format
}

func readConvert(f *flagReader) *convertOptions {
	o := &convertOptions{common: readCommonAndWorkers(f), inputs: f.inputs(), path: f.outputPath()}
	o.to, _ = format.Named(parsed(f, "to", "", oneOf(format.Names()[1:]...)))
	if !f.IsSet("to") {
		f.failf("convert needs --to FORMAT; see batch formats")
	}
	if f.IsSet("size") {
		o.to.Shape = o.Reading.Shape
	}
	o.checkOutputs(f, folder.Paths(o.inputs), o.path)
	return o
}
