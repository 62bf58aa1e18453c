package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"batch/internal/answer"
	"batch/internal/fault"
	"batch/internal/io/folder"
	"batch/internal/sys/outfile"
	"batch/internal/sys/quote"
)

func jsonFlag() cli.Flag {
	return option("json", "", "write a JSON report to `FILE`, also if the run fails; - is standard output")
}

// reportPath reads --json.
func (f *flagReader) reportPath() string {
	path := f.reportName("json")
	f.fail(outfile.CheckName(path))
	f.atMostOne("json", "protocol")
	if path != "" && outfile.LeadsToStdout(path) {
		return outfile.StdoutPath
	}
	return path
}

// reportName refuses the name of an input, as in --json *.in from one who takes the flag for a switch.
func (f *flagReader) reportName(flag string) string {
	path := f.text(flag)
	if folder.IsInputName(path) {
		f.failf("--%s takes the name of the report, and %s is that of an input", flag, quote.Name(path))
	}
	return path
}

// checkOutputs refuses outputs, the report among them, that are inputs or are one file.
func (c *common) checkOutputs(f *flagReader, inputs []string, outputs ...string) {
	if c.report != "" {
		outputs = append(outputs, c.report)
	}
	f.fail(outfile.CheckDistinct(inputs, outputs...))
}

// writeReport writes the JSON report of a run that has ended with some error, and returns the error to end with.
func writeReport(s *answer.Session, path string, start time.Time, runErr error) error {
	r := &s.Report
	r.Status, r.Workers, r.Took, r.CPU = int(statusOf(runErr)), s.Engine.Workers, time.Since(start), cpuTime()
	if !fault.Is[exit](runErr) {
		r.Err = runErr
	}
	out, err := s.CreateOutput(path)
	if err == nil {
		defer out.Discard()
		if err = r.WriteJSON(out); err == nil {
			err = out.Commit()
		}
	}
	if err != nil && runErr != nil && !fault.Is[exit](runErr) {
		s.Out.Error(runErr)
	}
	return cmp.Or(err, runErr)
}

// tally is the errors that a run has passed over.
type tally struct {
	*answer.Session
	errors, shown int64
	worst         exit
}

// add takes an error, and shows it unless too many of the same output have come before it.
func (t *tally) add(err error, earlier int64) {
	if earlier < t.MaxErrors {
		t.addShown(err)
	} else {
		t.count(err)
	}
}

func (t *tally) addShown(err error) {
	t.count(err)
	t.shown++
	t.Out.Error(err)
}

func (t *tally) count(err error) {
	t.errors++
	t.worst = max(t.worst, statusOf(err))
}

// end sums up a run that has ended with some error, and returns the error to end with.
func (t *tally) end(err error, countFiles bool) error {
	if t.errors == 0 || isClosedPipe(err) {
		return err
	}
	t.Report.Err = err
	if err != nil {
		t.Out.Error(err)
	}
	if t.Reading.KeepGoing {
		t.Out.Line(fmt.Sprintf("batch: %s in all, %d shown", quote.Count(t.errors, "error"), t.shown))
	}
	if files := t.Report.InputCount; countFiles && files > 1 {
		t.Out.Line(fmt.Sprintf("batch: %d of %d files failed", t.Report.FailedFiles(), files))
	}
	return max(t.worst, statusOf(err))
}
