package main

import "golang.org/x/sys/unix"

// adoptOrphans makes this process the parent of any descendant whose own has ended, so that it can be found and ended too.
func adoptOrphans() (ok bool) { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == nil }
