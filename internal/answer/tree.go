package answer

import (
	"cmp"
	"crypto/sha256"
	"hash"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"batch/internal/answer/resume"
	"batch/internal/fault"
	"batch/internal/io/folder"
	"batch/internal/sys/outfile"
	"batch/internal/sys/partial"
	"batch/internal/sys/quote"
)

// outputOf returns the path in Dir for an input's answers.
func (j *Job) outputOf(input *folder.Input) string {
	if input.InFolder {
		return filepath.Join(j.Dir, input.Stem+"."+j.Extension)
	}
	return filepath.Join(j.Dir, stem(input.Path)+"."+j.Extension)
}

// stem returns NAME for dir/NAME.txt and for dir/NAME.txt.gz.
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

func (j *Job) outputsInDir() ([]string, error) {
	outputs, claimed := make([]string, 0, len(j.Inputs)), make(map[string]*folder.Input, len(j.Inputs))
	for i := range j.Inputs {
		input := &j.Inputs[i]
		if input.Err != nil {
			continue
		}
		path := j.outputOf(input)
		if other := claimed[path]; other != nil {
			return nil, fault.Usagef("%s and %s would both be answered in %s", quote.Name(other.Path), quote.Name(input.Path), quote.Name(path))
		}
		outputs, claimed[path] = append(outputs, path), input
	}
	return outputs, nil
}

func makeFolder(dir string) error { return fault.Write.Failed(dir, os.MkdirAll(dir, 0o777)) }

// tree is the destination that has an output for each input. A bad input stops no other.
type tree struct {
	*solving
	group *partial.Group // or nil

	folder      string         // the last that was made
	folderGroup *partial.Group // for its files, or nil

	// These are for the input that has the turn.
	before  fs.FileInfo // the input, before it was read; or nil
	out     *output     // or nil
	written hash.Hash   // of its bytes, if the journal wants that
}

func (s *solving) newTree() *tree {
	t := &tree{solving: s}
	if s.sweeps() {
		t.sweep()
	}
	if !folder.IsOneFile(s.Inputs) {
		t.group = partial.NewGroup(s.Dir)
	}
	return t
}

// sweep removes what killed runs have left in the folders of the outputs.
func (t *tree) sweep() {
	folders := map[string]bool{".": true}
	for i := range t.Inputs {
		if dir, _ := filepath.Split(t.Inputs[i].Stem); dir != "" {
			folders[dir] = true
		}
	}
	for dir := range folders {
		partial.Sweep(filepath.Join(t.Dir, dir))
	}
}

func (t *tree) canSkip(v *Visit) bool {
	before, err := os.Stat(v.Input.Path)
	v.Tell(func() { t.before = before })
	mayBeUpToDate := t.Update && err == nil && before.Mode().IsRegular()
	return mayBeUpToDate && isNewer(t.outputOf(&v.Input), before) || t.isComplete(v)
}

func isNewer(path string, input fs.FileInfo) bool {
	output, err := os.Stat(path)
	return err == nil && output.Mode().IsRegular() && output.ModTime().After(input.ModTime())
}

func (t *tree) open(v *Visit) (*output, error) {
	path := t.outputOf(&v.Input)
	if dir := filepath.Dir(path); dir != t.folder {
		if err := makeFolder(dir); err != nil {
			return nil, err
		}
		t.folder, t.folderGroup = dir, t.group.For(dir)
	}
	if t.keepsOutputs() {
		t.written = sha256.New()
	}
	file, err := outfile.CreateIn(t.folderGroup, path, t.written)
	if err == nil {
		t.out = t.newOutput(file)
	}
	return t.out, err
}

func (t *tree) conclude(v *Visit, err error) error {
	if out := t.out; out != nil {
		defer out.File.Discard()
		if err == nil {
			err = t.commit(v, out)
		}
	}
	t.before, t.out, t.errors = nil, nil, 0
	switch {
	case err == nil:
		v.Entry.Output = t.outputOf(&v.Input)
	case fault.Is[*fault.Usage](err):
		return err
	default:
		v.Entry.Fail(err)
		t.fail(err)
		if t.Reading.KeepGoing && isInputFault(err) && v.Input.Err == nil {
			t.noteLeftAsItWas(t.outputOf(&v.Input))
		}
	}
	return nil
}

// fail reports an error that leaves an input's output as it was.
func (t *tree) fail(err error) {
	t.incomplete = true
	t.OnFailure(err)
}

func (t *tree) commit(v *Visit, out *output) error {
	if err := out.finish(); err != nil {
		return err
	}
	hasErrors := t.errors > 0
	// Were it newer than its input, the next update would pass over its errors, or over the edit.
	after, err := os.Stat(v.Input.Path)
	isStillDue := err == nil && (hasErrors || wasEdited(t.before, after))
	wouldBeNewer := isStillDue && time.Now().After(after.ModTime())
	if wouldBeNewer {
		out.File.Backdate(partial.Backdating{To: after.ModTime(), IsRequired: t.Update})
	}
	if err := out.File.Commit(); err != nil {
		return err
	}
	if !t.keepsOutputs() || hasErrors || t.atStart[v.Index].isOutdated {
		return nil
	}
	// The group may yet fail to put the file in place, but then its digest will not match.
	return t.journal.Input(v.Index).RecordOutput(resume.Digest(t.written.Sum(nil)))
}

func wasEdited(before, after fs.FileInfo) bool {
	return before == nil || !after.ModTime().Equal(before.ModTime()) || after.Size() != before.Size()
}

func (t *tree) close(err error) error {
	if t.out != nil {
		t.out.File.Discard()
	}
	failures, syncErr := t.group.Close()
	if len(failures) > 0 {
		t.reportUnwritten(failures)
	}
	return cmp.Or(err, fault.Write.Failed(t.Dir, syncErr))
}

// reportUnwritten takes the errors of the outputs that the group could not put in place.
func (t *tree) reportUnwritten(failures map[string]error) {
	for i := range t.Inputs {
		if path := t.outputOf(&t.Inputs[i]); failures[path] != nil && t.Inputs[i].Err == nil {
			failure := fault.Write.Failed(path, failures[path])
			t.Report.Unwritten(i, failure)
			t.fail(failure)
		}
	}
}
