//go:build unix

package main

import (
	"strings"
	"testing"
)

func TestAnOutputThatIsAnInputOrAnotherOutputIsRefused(t *testing.T) {
	const (
		prepare = "echo 413726058 | tee a.in b.in batch.in > c.in; echo 6 > c.ans; mkdir r; "
		listing = "ls -AR; cat *.in c.ans"
	)
	for _, c := range [][3]string{
		{"", "batch solve c.in >> c.in", "the output <stdout> is the input c.in"},
		{"", "batch solve < c.in >> c.in", "is the input <stdin>"},
		{"ln c.in d", "batch solve a.in c.in -o - >> d", "is the input c.in"},
		{"", "batch convert c.in --to lines >> c.in", "is the input"},
		{"", "batch tune c.in >> c.in", "is the input"},
		{"", "batch check c.in c.ans >> c.ans", "is the input c.ans"},
		{"ln -s ../c.in r/judgemessage.txt", "echo 7 | batch check --protocol kattis c.in c.ans r", "is the input c.in"},
		{": > d", "batch check c.in c.ans --junit d >> d", "are one file"},
		{": > d; ln d r/a.ans; ln d r/b.ans", "batch solve a.in b.in --output-dir r", "the outputs r/a.ans and r/b.ans are one file"},
		{": > r/a.ans; ln -s a.ans r/b.ans", "batch solve a.in b.in --output-dir r", "are one file"},
		{"ln -s ../r/a.ans r/b.ans", "batch solve a.in b.in --output-dir r", "are one file"},
		{"ln -s ../d r/a.ans; ln -s $PWD/d r/b.ans", "batch solve a.in b.in --output-dir r", "are one file"},
		{"", "batch solve batch.in --output-dir new --ext resume --resume", "the name of the resume file"},
		{"ln -s batch.resume r/a.ans", "batch solve a.in --output-dir r --resume", "are one file"},
		{"ln -s d.resume d", "batch solve -b 413726058 -o d --resume", "are one file"},
		{"ln c.in d.resume", "batch solve c.in -o d --resume", "is the input"},
	} {
		s := newSandbox(t)
		s.shell(prepare + c[0])
		before, r := s.shell(listing), s.shell(c[1])
		if after := s.shell(listing); r.status != 2 || !strings.Contains(r.stderr, c[2]) || after != before {
			t.Errorf("%s: %+v, leaving %s", c[1], r, after.stdout)
		}
	}
	for _, command := range []string{
		"batch solve c.in >> c.ans", "batch solve c.in -o c.ans >> c.in", "batch check c.in c.ans --junit /dev/stdout > d",
		"ln -s /dev/null r/a.ans; ln -s /dev/null r/b.ans; batch solve a.in b.in --output-dir r",
		"ln -s ../a.ans r/b.ans; batch solve a.in b.in --output-dir r",
	} {
		if r := newSandbox(t).shell(prepare + command); r.status != 0 {
			t.Errorf("%s: %+v", command, r)
		}
	}
}
